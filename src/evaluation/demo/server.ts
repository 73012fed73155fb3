// Serves the sample sites as a proxy on loopback, so that their addresses are the same on every run.
// It answers from memory and forwards nothing.

import { createServer, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { closeServer, listenOnLoopback } from '../../base/loopback.js';
import { DemoSites } from './sites.js';

interface DemoRequest {
  method: string;
  url: URL;
  /** The fields of a posted form, or else of the query. */
  fields: URLSearchParams;
}

export interface DemoServer {
  /** For `--proxy`, or a browser's proxy setting. */
  readonly proxy: string;
  readonly sites: DemoSites;
  /** What the sites were asked, oldest first. */
  readonly requests: DemoRequest[];
  close(): Promise<void>;
}

const DONE = '<title>Done</title>\n<h1>Done</h1><p role="status">We have received your request.</p>';
const NOT_FOUND = '<title>Not found</title>\n<h1>Not found</h1><p>There is no page at this address.</p>';

export async function serveDemo(sites = new DemoSites()): Promise<DemoServer> {
  const requests: DemoRequest[] = [];

  async function answer(request: IncomingMessage): Promise<{ status: number; html?: string }> {
    const { method = 'GET' } = request;
    const url = URL.parse(request.url ?? '');
    if (!url) return { status: 400, html: 'This is a proxy. Ask it for http://shop.example/.' };
    const posted = method === 'POST';
    requests.push({ method, url, fields: posted ? new URLSearchParams(await text(request)) : url.searchParams });
    const html = posted ? sites.inLayout(url.host, DONE) : sites.pages.get(url.origin + url.pathname);
    return html ? { status: 200, html } : { status: 404, html: sites.inLayout(url.host, NOT_FOUND) };
  }

  const server = createServer((request, response) => {
    answer(request).then(
      ({ status, html }) => response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(html),
      () => response.destroy(),
    );
  });
  return {
    proxy: `http://127.0.0.1:${await listenOnLoopback(server)}`,
    sites,
    requests,
    close: () => closeServer(server),
  };
}
