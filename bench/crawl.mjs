// The whole job (crawl, label, store, count) beside stock Crawlee, on the same pages through a loopback proxy.
// Usage: npm run bench -- [CORPUS] [--render] [--pages N] [--latency 0,200]
// CORPUS is a folder of WARC files; without it the pages are generated.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { count, table } from '../dist/base/format.js';
import { packageFile } from '../dist/base/package.js';
import { seededRandom } from '../dist/base/random.js';
import { findChromium } from '../dist/snapshot/live/chromium.js';
import { BIN, htmlResponses, scratchFolder } from './support.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { render: { type: 'boolean' }, pages: { type: 'string' }, latency: { type: 'string', default: '0,200' } },
});
const wanted = Number(values.pages ?? (values.render ? 150 : 1000));

/** An article with a menu, a script, an ad and comments. */
function generatedPage(seed) {
  const random = seededRandom(seed);
  const word = () => Math.floor(random() ** 3 * 1e5).toString(36);
  const times = (most, make) => Array.from({ length: Math.ceil(most * (0.5 + random() / 2)) }, make).join('\n');
  const words = (most) => times(most, word).replaceAll('\n', ' ');
  const link = () => `<a class="link link-${word()}" href="/${word()}/${word()}">${words(3)}</a>`;
  const comment = () => `<li class="comment"><div class="comment-author">${link()}</div><p>${words(60)}</p></li>`;
  const html = `<!doctype html><html lang="en"><head><title>${words(6)}</title><script>/* ${words(15_000)} */</script></head>
    <body><nav><ul>${times(400, () => `<li class="menu-item"><span>${link()}</span></li>`)}</ul></nav>
    <main><h1>${words(8)}</h1>${times(80, () => `<p>${words(60)} ${link()}</p>`)}<div class="ad-slot"></div>
    <h2>Comments</h2><ol class="comment-list">${times(30, comment)}</ol></main></body></html>`;
  return { type: 'text/html; charset=utf-8', body: gzipSync(html) };
}

async function corpusPages(folder) {
  const pages = [];
  for await (const { type, read } of htmlResponses(folder)) {
    if (pages.push({ type, body: gzipSync(await read()) }) === wanted) break;
  }
  return pages;
}

const generated = () => Array.from({ length: Math.min(wanted, 1000) }, (_, seed) => generatedPage(seed));
const pages = positionals[0] ? await corpusPages(positionals[0]) : generated();

// Each page has a host of its own. Where more are wanted than there are, they repeat.
let latencyMs = 0;
const proxy = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const site = /^http:\/\/site(\d+)\.test\/$/.exec(request.url)?.[1];
  const page = site && pages[site % pages.length];
  setTimeout(() => {
    if (page) response.writeHead(200, { 'content-type': page.type, 'content-encoding': 'gzip' }).end(page.body);
    else response.writeHead(404).end();
  }, latencyMs);
});
await once(proxy.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
const address = `http://127.0.0.1:${proxy.address().port}`;

const folder = scratchFolder();
const [seeds, usage] = [join(folder, 'seeds.txt'), join(folder, 'usage.cjs')];
writeFileSync(seeds, Array.from({ length: wanted }, (_, site) => `http://site${site}.test/`).join('\n'));
writeFileSync(usage, `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));`);

async function measured(args, pagesDone) {
  const began = performance.now();
  const { stdout, stderr } = await promisify(execFile)('node', ['-r', usage, ...args], { maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - began) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const done = pagesDone(stdout);
  return { done, rate: done / seconds, cpuMs: (userCPUTime + systemCPUTime) / 1000 / done, megabytes: maxRSS / 1024 };
}

/** Stock Crawlee renders with each browser that is installed, since the choice of browser matters too. */
function peers(out) {
  const peer = (file, ...more) => [packageFile(`bench/peers/${file}`), seeds, address, mkdtempSync(out), ...more];
  if (!values.render) return [['stock Crawlee', peer('crawlee.mjs')]];
  return [...new Set([findChromium({ headless: false }), findChromium()])].map((browser) => [
    `stock Crawlee, ${basename(browser)}`,
    peer('crawlee-playwright.mjs', browser),
  ]);
}

const rows = [];
for (latencyMs of values.latency.split(',').map(Number)) {
  const out = join(folder, 'out-');
  const run = ['run', seeds, '--study', mkdtempSync(out), '--proxy', address, '--format', 'json'];
  const ours = await measured(
    [BIN, ...run, ...(values.render ? ['--render'] : [])],
    (stdout) => JSON.parse(stdout).pages + (JSON.parse(stdout).left_out.duplicate ?? 0),
  );
  const jobs = [['prismata run', ours]];
  for (const [name, args] of peers(out)) {
    jobs.push([name, await measured(args, (stdout) => Number(stdout.trim().split('\n').at(-1)))]);
  }
  const [, stock] = jobs[1];
  for (const [name, { done, rate, cpuMs, megabytes }] of jobs) {
    const figures = [count(done), rate.toFixed(1), (rate / stock.rate).toFixed(2), cpuMs.toFixed(1), count(megabytes)];
    rows.push([`${latencyMs} ms`, name, ...figures]);
  }
}
proxy.close().closeAllConnections();
console.log(`${positionals[0] ?? 'Generated pages'}, served on loopback. Prismata also reads robots.txt and labels.`);
console.log(values.render ? "CPU time and memory are Node's alone, without the browser.\n" : '');
console.log(table(['latency', 'job', 'pages', 'pages/s', 'ratio', 'CPU ms a page', 'peak MB'], rows));
