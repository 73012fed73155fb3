// One worker beside three, against slow loopback sites: node bench/workers.mjs [SITES]
// Each worker is capped in concurrency, as a machine is by its line, so this times the queue and not the processor.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { table } from '../dist/base/format.js';
import { listenOnLoopback } from '../dist/base/loopback.js';
import { crawlOnQueue } from '../dist/crawler/queue/index.js';
import { Study, Views } from '../dist/store/index.js';
import { BIN, scratchFolder, start, startRedis } from './support.mjs';

const SITES = Number(process.argv[2] ?? 360);
const [LATENCY_MS, CONCURRENCY, GOAL] = [1000, 8, 2.5];

const scratch = scratchFolder();

const sites = createServer(({ url }, response) => {
  if (url.endsWith('/robots.txt')) return response.writeHead(404).end();
  const page = `<h1>${url}</h1><ol class="comment-list">${'<li class="comment">Good point</li>'.repeat(50)}</ol>`;
  setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(page), LATENCY_MS);
});
const proxy = `http://127.0.0.1:${await listenOnLoopback(sites)}`;
const queue = await startRedis();

/** From the coordinator's start to its end, with the workers already waiting. */
async function secondsWith(workers) {
  const study = Study.openOrCreate(join(scratch, `study-${workers}`));
  const args = [BIN, 'worker', '--queue', queue, '--study', study.dir, '--proxy', proxy, '--concurrency', CONCURRENCY];
  const running = await Promise.all(Array.from({ length: workers }, () => start('node', args, 'Waiting for jobs')));
  const seeds = Array.from({ length: SITES }, (_, n) => ({ url: `http://site${n}.test/` }));
  const began = performance.now();
  await crawlOnQueue(study, seeds, { queue, proxy });
  const seconds = (performance.now() - began) / 1000;
  await Promise.all(running.map((worker) => worker.kill() && once(worker, 'exit')));
  const stored = await Views.with(study, {}, (views) => views.rows("SELECT url FROM pages WHERE outcome = 'ok'"));
  if (stored.length !== SITES) throw new Error(`${stored.length} of ${SITES} pages were stored.`);
  return seconds;
}

const [one, three] = [await secondsWith(1), await secondsWith(3)];
const row = (workers, seconds) => [
  workers,
  seconds.toFixed(1),
  (SITES / seconds).toFixed(1),
  (one / seconds).toFixed(2),
];
console.log(
  `${SITES} sites that answer in ${LATENCY_MS} ms, ${CONCURRENCY} at once a worker. The goal is ${GOAL} times.`,
);
console.log(table(['workers', 'seconds', 'pages a second', 'times one worker'], [row('1', one), row('3', three)]));
process.exit(one / three >= GOAL ? 0 : 1);
