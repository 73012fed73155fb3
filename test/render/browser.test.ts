import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { browserProcesses, isRunning, rendered } from '../support/render.js';
import { BIN, prismata, scratch } from '../support/study.js';
import { answer, hosts, html, seedFile, web } from '../support/web.js';

const mainProcess = () =>
  browserProcesses().findLast(({ command }) => !command.includes('--type=') && command.includes('--remote-debugging'));
const timesAsked = (site, address) => site.requests.filter(({ url }) => url === address).length;

test('a page that spins or runs out of memory is tried twice and recorded as crashed; the others survive', async () => {
  const proxy = await web({
    'http://hog.test/': html('<script>const all = []; for (;;) all.push(new Array(1e6).fill(0.5))</script>'),
    'http://spin.test/': html('<p>Text</p><script>setTimeout(() => { for (;;); }, 100)</script>'),
  });
  const seeds = ['http://fine.test/', 'http://hog.test/', 'http://spin.test/'];
  const { outcomes } = await rendered(seeds, { proxy: proxy.origin, timeoutMs: 5000 });
  expect(Object.values(outcomes)).toEqual(['ok', 'crashed', 'crashed']);
  expect(seeds.map((seed) => timesAsked(proxy, seed))).toEqual([1, 2, 2]);
  await expect.poll(browserProcesses).toEqual([]);
});

test('a browser that dies is replaced, and its page is tried again', async () => {
  const site = await web({
    '/': html('<script src=/app.js></script><p>Story</p>'),
    '/app.js': [() => process.kill(mainProcess().pid, 'SIGKILL'), answer(200)],
  });
  expect((await rendered([`${site.origin}/`])).page).toMatchObject({ outcome: 'ok', text: 'Story' });
  expect(timesAsked(site, '/')).toBe(2);
});

test('the browser is recycled, and no cookie, storage or cache passes between sites', async () => {
  const browsers = new Set();
  const tracker = `<body><script>document.body.append('cookie=' + document.cookie + ' stored=' + localStorage.length);
    document.cookie = 'id=1'; localStorage.id = 1</script>`;
  const proxy = await web((url) => {
    if (url.endsWith('robots.txt')) return undefined;
    if (url !== 'http://tracker.test/') return html(`<iframe src="http://tracker.test/"></iframe>`);
    browsers.add(mainProcess().pid);
    return answer(200, { 'content-type': 'text/html', 'cache-control': 'max-age=600' }, tracker);
  });
  const { pages } = await rendered(hosts(4), { proxy: proxy.origin, render: { tabs: 1, pagesPerBrowser: 2 } });
  expect(pages.map(({ text }) => text)).toEqual(Array(4).fill('cookie= stored=0'));
  expect(timesAsked(proxy, 'http://tracker.test/')).toBe(4);
  expect(browsers.size).toBe(2);
});

test('with no browser, the command prints the fix and fetches nothing', async () => {
  const site = await web();
  const args = ['run', seedFile([site.origin]), '--study', scratch(), '--render'];
  const { status, stderr } = await prismata(args, { env: { ...process.env, PRISMATA_CHROMIUM: '/no/such/browser' } });
  expect([status, site.requests]).toEqual([1, []]);
  expect(stderr).toContain('Set it to the path of Chromium');
});

test.each(['SIGINT', 'SIGKILL'])('%s leaves no process, even a spinning one, and the crawl resumes', async (signal) => {
  const proxy = await web({
    'http://site0.test/': [html(`<script>navigator.sendBeacon('/spinning'); for (;;);</script>`), html('<p>Calm')],
  });
  const args = [
    'run',
    seedFile(hosts(3)),
    '--study',
    scratch(),
    '--proxy',
    proxy.origin,
    '--render',
    '--format',
    'json',
  ];
  const child = spawn('node', [BIN, ...args], { stdio: 'ignore', env: { ...process.env, TMPDIR: scratch() } });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => timesAsked(proxy, 'http://site0.test/spinning'), { timeout: 60_000 }).toBe(1);
  const started = browserProcesses(child.pid);
  expect(started.length).toBeGreaterThan(2);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual(signal === 'SIGINT' ? [130, null] : [null, signal]);
  await expect.poll(() => started.filter(isRunning), { timeout: 20_000 }).toEqual([]);
  expect(JSON.parse((await prismata(args)).stdout)).toMatchObject({ mode: 'rendered', pages: 3, left_out: {} });
});
