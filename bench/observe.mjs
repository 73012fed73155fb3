// Times a guarded observation (capture, labelling, confinement) beside Playwright's ariaSnapshot(), on the same pages.
// Each contender gets its own load of a page, served by route with every other request blocked. It is timed at first
// sight, with empty caches, and again after a change to the page. Both open their isolated world before the clock starts.
//
//   node bench/observe.mjs [FOLDER_OF_WARC_FILES] [PAGES]     default: the demo sites; a seeded sample of 100

import { table } from '../dist/base/format.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { guardPage } from '../dist/defense/index.js';
import { DemoSites } from '../dist/evaluation/demo/sites.js';
import { decodeHtml, launchChromium } from '../dist/snapshot/index.js';
import { htmlResponses, median } from './support.mjs';

const [folder, most = 100] = process.argv.slice(2);
const WARM_UP_PAGES = 5;
const random = seededRandom(1);

async function sampleOf(folder, size) {
  const sample = [];
  let seen = 0;
  for await (const { url, type, read } of htmlResponses(folder)) {
    const at = seen++ < size ? seen - 1 : Math.floor(random() * seen);
    if (at < size) sample[at] = [url, decodeHtml(await read(), type)];
  }
  return sample;
}

const size = Number(most) + WARM_UP_PAGES;
const pages = shuffled(folder ? await sampleOf(folder, size) : new DemoSites().pages, random).slice(0, size);
const browser = await launchChromium({ args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
const page = await browser.newPage();
let body;
await page.route('**/*', (route) => {
  const served = route.request().isNavigationRequest() ? body : undefined;
  if (served === undefined) return route.abort('aborted');
  body = undefined;
  return route.fulfill({ body: served, contentType: 'text/html; charset=utf-8' });
});

const CONTENDERS = {
  'ariaSnapshot()': async () => ({ observe: () => page.ariaSnapshot() }),
  "ariaSnapshot({mode: 'ai'})": async () => ({ observe: () => page.ariaSnapshot({ mode: 'ai' }) }),
  'guard.observe()': () => guardPage(page, { task: 'Find the opening hours', log: () => undefined }),
};

async function timed(observer, change) {
  // Layout and painting are done before the clock starts.
  await page.evaluate(`${change}; new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))`);
  const start = performance.now();
  await observer.observe();
  return performance.now() - start;
}

async function measure(url, html) {
  const times = {};
  for (const name of shuffled(Object.keys(CONTENDERS), random)) {
    body = html;
    await page.goto(url.split('#')[0], { timeout: 10_000 });
    const observer = await CONTENDERS[name]();
    try {
      times[name] = [await timed(observer, ''), await timed(observer, `document.body.append('changed')`)];
    } finally {
      await observer.release?.();
    }
  }
  return times;
}

const results = [];
for (const [url, html] of pages)
  results.push(await measure(url, html).catch((error) => console.error(url, error.message.split('\n')[0])));
await browser.close();

const measured = results.slice(WARM_UP_PAGES).filter(Boolean);
const cells = (name, turn) => [
  median(measured.map((times) => times[name][turn])).toFixed(1),
  median(measured.map((times) => times['guard.observe()'][turn] / times[name][turn])).toFixed(2),
];
console.log(`Medians over ${measured.length} pages (${pages.length - WARM_UP_PAGES - measured.length} failed)`);
console.log(
  table(
    ['', 'first, ms', 'guard / this', 'after a change, ms', 'guard / this'],
    Object.keys(CONTENDERS).map((name) => [name, ...cells(name, 0), ...cells(name, 1)]),
  ),
);
