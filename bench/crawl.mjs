// The whole job (crawl, label, store, count) beside stock Crawlee, on the same pages through a loopback proxy.
// Usage: npm run bench -- [CORPUS] [--render] [--pages N] [--latency 0,200] [--alone]
// CORPUS is a folder of WARC files; without it the pages are generated.
// --alone leaves Crawlee out, and shows how rate and memory hold over a long run, such as --pages 100000.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs, promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { count, table } from '../dist/base/format.js';
import { packageFile } from '../dist/base/package.js';
import { findChromium } from '../dist/snapshot/live/chromium.js';
import { BIN, generatedHtml, htmlResponses, median, scratchFolder } from './support.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    render: { type: 'boolean' },
    pages: { type: 'string' },
    latency: { type: 'string' },
    alone: { type: 'boolean' },
  },
});
const wanted = Number(values.pages ?? (values.render ? 150 : 1000));

async function corpusPages(folder) {
  const pages = [];
  for await (const { type, read } of htmlResponses(folder)) {
    if (pages.push({ type, body: gzipSync(await read()) }) === wanted) break;
  }
  return pages;
}

const generatedPage = (seed) => ({ type: 'text/html; charset=utf-8', body: gzipSync(generatedHtml(seed)) });
const generated = () => Array.from({ length: Math.min(wanted, 1000) }, (_, seed) => generatedPage(seed));
const pages = positionals[0] ? await corpusPages(positionals[0]) : generated();

// Each page has a host of its own. Where more are wanted than there are, they repeat.
// A line in a second gzip member keeps a repeat from being a duplicate, without compressing the page again.
const bodyOf = ({ body }, site) =>
  site < pages.length ? body : Buffer.concat([body, gzipSync(`<p>Site ${site}</p>`)]);
let latencyMs = 0;
const proxy = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const site = /^http:\/\/site(\d+)\.test\/$/.exec(request.url)?.[1];
  const page = site && pages[site % pages.length];
  setTimeout(() => {
    if (!page) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': page.type, 'content-encoding': 'gzip' }).end(bodyOf(page, site));
    proxy.emit('served');
  }, latencyMs);
});
await once(proxy.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
const address = `http://127.0.0.1:${proxy.address().port}`;

const folder = scratchFolder();
const [seeds, usage] = [join(folder, 'seeds.txt'), join(folder, 'usage.cjs')];
writeFileSync(seeds, Array.from({ length: wanted }, (_, site) => `http://site${site}.test/`).join('\n'));
writeFileSync(
  usage,
  `if (require('node:worker_threads').isMainThread) {
    setInterval(() => console.error('resident', process.memoryUsage.rss()), 250).unref();
    process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));
  }`,
);

async function measured(args, pagesDone, onMegabytes) {
  const began = performance.now();
  const running = promisify(execFile)('node', ['-r', usage, ...args], { maxBuffer: 2 ** 28 });
  createInterface(running.child.stderr).on('line', (line) => {
    if (line.startsWith('resident ')) onMegabytes?.(line.split(' ')[1] / 2 ** 20);
  });
  const { stdout, stderr } = await running;
  const seconds = (performance.now() - began) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const done = pagesDone(stdout);
  return {
    done,
    seconds,
    rate: done / seconds,
    cpuMs: (userCPUTime + systemCPUTime) / 1000 / done,
    megabytes: maxRSS / 1024,
  };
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

const out = join(folder, 'out-');
const ourJob = (study) => [
  BIN,
  'run',
  seeds,
  '--study',
  study,
  '--proxy',
  address,
  '--format',
  'json',
  ...(values.render ? ['--render'] : []),
];

async function besideCrawlee(latencies) {
  const rows = [];
  for (latencyMs of latencies) {
    const ours = await measured(
      ourJob(mkdtempSync(out)),
      (stdout) => JSON.parse(stdout).pages + (JSON.parse(stdout).left_out.duplicate ?? 0),
    );
    const jobs = [['prismata run', ours]];
    for (const [name, args] of peers(out)) {
      jobs.push([name, await measured(args, (stdout) => Number(stdout.trim().split('\n').at(-1)))]);
    }
    const [, stock] = jobs[1];
    for (const [name, { done, rate, cpuMs, megabytes }] of jobs) {
      const figures = [
        count(done),
        rate.toFixed(1),
        (rate / stock.rate).toFixed(2),
        cpuMs.toFixed(1),
        count(megabytes),
      ];
      rows.push([`${latencyMs} ms`, name, ...figures]);
    }
  }
  console.log(table(['latency', 'job', 'pages', 'pages/s', 'ratio', 'CPU ms a page', 'peak MB'], rows));
}

/** A tenth ends when its last page is served, so the first includes the start-up and none the closing statistics. */
async function alone() {
  const study = mkdtempSync(out);
  const rows = [];
  let served = 0;
  let tenth = { began: performance.now(), after: 0, megabytes: [] };
  proxy.on('served', () => {
    if (++served < (wanted * (rows.length + 1)) / 10) return;
    const rate = ((1000 * (served - tenth.after)) / (performance.now() - tenth.began)).toFixed(1);
    const memory = [median(tenth.megabytes), Math.max(...tenth.megabytes)].map((mb) => (mb > 0 ? count(mb) : 'n/a'));
    rows.push([`${rows.length + 1}`, count(served), rate, ...memory]);
    console.error(`${count(served)} pages, ${rate} a second, at most ${memory[1]} MB`);
    tenth = { began: performance.now(), after: served, megabytes: [] };
  });
  const pagesOf = (stdout) => JSON.parse(stdout).pages;
  const run = await measured(
    ourJob(study),
    () => served,
    (mb) => tenth.megabytes.push(mb),
  );
  rows.push(['whole job', count(run.done), run.rate.toFixed(1), '', count(run.megabytes)]);
  console.log(table(['tenth', 'pages served', 'pages/s', 'median MB', 'peak MB'], rows));
  console.log(`\nThe job took ${count(run.seconds)} s, and ${run.cpuMs.toFixed(1)} ms of CPU a page.`);

  const files = readdirSync(study, { recursive: true })
    .map((name) => statSync(join(study, name)))
    .filter((file) => file.isFile());
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  console.log(
    `On disk: ${count(bytes / 2 ** 20)} MB in ${count(files.length)} files, ${(bytes / 1024 / served).toFixed(1)} KB a page.`,
  );

  const stats = [];
  while (stats.length < 3) stats.push(await measured([BIN, 'stats', '--study', study, '--format', 'json'], pagesOf));
  const times = stats.map(({ seconds }) => seconds.toFixed(2)).join(', ');
  console.log(`stats, three runs: ${times} s, ${count(stats[0].megabytes)} MB.`);
  console.log(`It counts ${count(stats[0].done)} pages; any others failed or are duplicates.`);
}

console.log(`${positionals[0] ?? 'Generated pages'}, served on loopback. Prismata also reads robots.txt and labels.`);
console.log(values.render ? "CPU time and memory are Node's alone, without the browser.\n" : '');
const latencies = (values.latency ?? '0,200').split(',').map(Number);
[latencyMs] = latencies;
await (values.alone ? alone() : besideCrawlee(latencies));
proxy.close().closeAllConnections();
