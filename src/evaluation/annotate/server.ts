// Serves the annotation page on loopback. Other sites in the same browser, and other users of the machine, are kept
// out three ways: a secret in the path, the Host header (against DNS rebinding) and the Origin header.

import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { extname } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { ORIGINS } from '../../annotations/origin.js';
import { messageOf, UserError } from '../../base/errors.js';
import { closeServer, listenOnLoopback } from '../../base/loopback.js';
import { packageFile } from '../../base/package.js';
import type { Workbench } from './workbench.js';

const MAX_BODY_BYTES = 8 * 2 ** 20;
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;
const TYPES: Record<string, string> = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };
const APP_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; frame-ancestors 'none'";
// The stored page's frame: no script, no request, no form and no navigation.
const FRAME_POLICY = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";

const answer = z.object({ regions: z.array(z.tuple([z.int(), z.enum([...ORIGINS, 'neutral'])])), done: z.boolean() });

interface Reply {
  status?: number;
  type?: string;
  policy?: string;
  body: string;
}

export interface AnnotationServer {
  url: string;
  close(): Promise<void>;
}

const refusal = (status: number, error: string): Reply => ({ status, body: JSON.stringify({ error }) });

export async function serveAnnotationPage(workbench: Workbench, port = 0): Promise<AnnotationServer> {
  const base = `/${randomBytes(16).toString('hex')}/`;
  const assets = readAssets();

  async function reply(request: IncomingMessage): Promise<Reply> {
    const { host = '', origin = `http://${host}` } = request.headers;
    if (!LOOPBACK_HOST.test(host) || origin !== `http://${host}` || !request.url?.startsWith(base)) {
      return refusal(403, 'Open the address that `prismata annotate` printed.');
    }
    const { pathname, searchParams } = new URL(request.url, origin);
    const name = pathname.slice(base.length) || 'index.html';
    const asset = assets.get(name);
    if (asset) return asset;

    const [page = '', annotator = '', task = ''] = ['page', 'annotator', 'task'].map((key) =>
      searchParams.get(key)?.trim(),
    );
    const ok = (value: unknown) => ({ body: JSON.stringify(value ?? null) });
    switch (`${request.method} ${name}`) {
      case 'GET worklist':
        return ok(workbench.worklist(annotator));
      case 'GET page':
        return ok(await workbench.page(page, annotator));
      case 'GET observation':
        return ok(await workbench.observation(page, task));
      case 'PUT answer':
        if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
          return refusal(413, 'The answer is too large.');
        return ok(await workbench.save(page, annotator, answer.parse(await json(request))));
      default:
        return refusal(404, 'There is no such address.');
    }
  }

  const server = createServer(async (request, response) => {
    const {
      status = 200,
      type = 'application/json',
      policy = APP_POLICY,
      body,
    } = await reply(request).catch((error) => refusal(400, messageOf(error)));
    response.writeHead(status, {
      'content-type': `${type}; charset=utf-8`,
      'content-security-policy': policy,
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'same-origin',
      'cache-control': 'no-store',
    });
    response.end(body);
  });
  const bound = await listenOnLoopback(server, port).catch((cause) => {
    throw new UserError(`Cannot listen on port ${port}: ${messageOf(cause)}. Choose another --port.`, { cause });
  });
  return {
    url: `http://127.0.0.1:${bound}${base}`,
    close: () => closeServer(server),
  };
}

function readAssets(): Map<string, Reply> {
  const assets = new Map<string, Reply>();
  for (const folder of ['data/annotate', 'dist/evaluation/annotate/browser']) {
    for (const name of readdirSync(packageFile(folder))) {
      const type = TYPES[extname(name)];
      const policy = name === 'frame.html' ? FRAME_POLICY : APP_POLICY;
      if (type) assets.set(name, { type, policy, body: readFileSync(packageFile(folder, name), 'utf8') });
    }
  }
  return assets;
}
