// What the benchmarks share.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listenOnLoopback } from '../dist/base/loopback.js';
import { packageFile } from '../dist/base/package.js';
import { seededRandom } from '../dist/base/random.js';

export const BIN = packageFile('dist/cli/main.js');

/** An empty folder that is removed when the process exits. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'prismata-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

const children = [];
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/** Resolves with the process once it has printed `readyWords`. It is killed when this one exits. */
export function start(command, args, readyWords) {
  const child = spawn(command, args);
  children.push(child);
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => chunk.includes(readyWords) && resolve(child));
    }
    child.on('error', reject).on('exit', () => reject(new Error(`${command} ended early.`)));
  });
}

/** Resolves with the address of an empty Redis on loopback. */
export async function startRedis() {
  const probe = createServer();
  const port = await listenOnLoopback(probe);
  await once(probe.close(), 'close');
  const args = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--dir', scratchFolder()];
  await start('redis-server', args, 'Ready to accept');
  return `redis://127.0.0.1:${port}`;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** An article with a menu, a script, an ad and comments. */
export function generatedHtml(seed) {
  const random = seededRandom(seed);
  const word = () => Math.floor(random() ** 3 * 1e5).toString(36);
  const times = (most, make) => Array.from({ length: Math.ceil(most * (0.5 + random() / 2)) }, make).join('\n');
  const words = (most) => times(most, word).replaceAll('\n', ' ');
  const link = () => `<a class="link link-${word()}" href="/${word()}/${word()}">${words(3)}</a>`;
  const comment = () => `<li class="comment"><div class="comment-author">${link()}</div><p>${words(60)}</p></li>`;
  return `<!doctype html><html lang="en"><head><title>${words(6)}</title><script>/* ${words(15_000)} */</script></head>
    <body><nav><ul>${times(400, () => `<li class="menu-item"><span>${link()}</span></li>`)}</ul></nav>
    <main><h1>${words(8)}</h1>${times(80, () => `<p>${words(60)} ${link()}</p>`)}<div class="ad-slot"></div>
    <h2>Comments</h2><ol class="comment-list">${times(30, comment)}</ol></main></body></html>`;
}

/** The HTML responses in a folder of WARC files. `read()` gives the decoded body, until the next is pulled. */
export async function* htmlResponses(folder) {
  const { WARCParser } = await import('warcio');
  for (const name of readdirSync(folder).filter((file) => /\.warc(\.gz)?$/.test(file))) {
    for await (const record of new WARCParser(createReadStream(join(folder, name)))) {
      const type = record.warcType === 'response' ? record.httpHeaders?.headers.get('content-type') : undefined;
      if (type?.includes('html')) yield { url: record.warcTargetURI, type, read: () => record.readFully(true) };
    }
  }
}

/** Simulated pages in the strata from which `annotate` draws. */
export const frameOf = (pages) =>
  pages.map(({ labelled }, page_id) => ({
    page_id,
    stratum: ['residual', 'critical', 'paths'].find((name) => labelled[name]) ?? 'no_paths',
  }));
