import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectRedis } from '../../src/crawler/queue/connection.js';
import { crawlOnQueue, work } from '../../src/crawler/queue/index.js';
import { RedisGate } from '../../src/crawler/queue/redis-gate.js';
import { mergeStudies, Study } from '../../src/store/index.js';
import { eventually, redisServer } from '../support/redis.js';
import { scratch, studyOf } from '../support/study.js';
import { answer, crawled, hosts, html, redirect, rowsOf, web } from '../support/web.js';

const newStudy = () => Study.openOrCreate(scratch());
const seedsOf = (urls) => urls.map((url) => ({ url }));

/** Runs `task` until the test ends. */
function background(task) {
  const stop = new AbortController();
  const ended = task(stop.signal).catch((error) => error);
  onTestFinished(async () => {
    stop.abort();
    await ended;
  });
  return ended;
}

test("the coordinator's settings reach the worker, rendering included", async () => {
  const page = html(
    '<a href="/a">A</a> <a href="/b">B</a><script>document.write("Drawn " + location.pathname)</script>',
  );
  const site = await web((url) => (url.endsWith('robots.txt') ? undefined : page));
  const [{ url: queue }, study] = [await redisServer(), newStudy()];
  background((signal) => work(study, { queue, signal, tabs: 1 }));
  const settings = { queue, pagesPerSite: 2, delayMs: 0, userAgent: 'Survey', render: { waitMs: 500 } };
  expect(await crawlOnQueue(study, seedsOf([`${site.origin}/`]), settings)).toEqual({
    done: 1,
    total: 1,
    outcomes: { ok: 2 },
    unmerged: [],
  });
  expect(await rowsOf(study, "SELECT mode FROM texts WHERE text LIKE '%Drawn%'")).toEqual([
    { mode: 'rendered' },
    { mode: 'rendered' },
  ]);
  expect(site.pages()[0].headers['user-agent']).toBe('Survey');
});

test('a long host is handed out in several jobs, and a second run has nothing to do', async () => {
  const [site, { url: queue }, study] = [await web(), await redisServer(), newStudy()];
  const seeds = seedsOf(Array.from({ length: 51 }, (_, n) => `${site.origin}/${n}`));
  background((signal) => work(study, { queue, signal }));
  expect(await crawlOnQueue(study, seeds, { queue, delayMs: 0 })).toMatchObject({ done: 51 });
  expect(await crawlOnQueue(study, seeds, { queue, delayMs: 0 })).toMatchObject({ total: 0 });
  expect(site.pages()).toHaveLength(51);
});

test('a job whose segment cannot be written is not acknowledged', async () => {
  const [site, server, study] = [await web(), await redisServer(), newStudy()];
  writeFileSync(study.path('incoming'), '');
  background((signal) => crawlOnQueue(newStudy(), seedsOf([`${site.origin}/`]), { queue: server.url, signal }));
  await expect(work(study, { queue: server.url })).rejects.toThrow('Cannot write');
  expect(site.pages()).toHaveLength(1);
  expect(await server.client().llen('prismata:jobs:wait')).toBe(1);
});

test('a folder that was merged during the crawl is named for the pages that came later', async () => {
  const [{ url: queue }, study, folder] = [await redisServer(), newStudy(), newStudy()];
  const site = await web({
    '/': (response) => mergeStudies(study, [folder]).then(() => html('<p>Late</p>')(response)),
  });
  background((signal) => work(folder, { queue, signal }));
  const unmerged = [expect.stringContaining(folder.dir)];
  expect(await crawlOnQueue(study, seedsOf([`${site.origin}/`]), { queue })).toMatchObject({ unmerged });
});

test('a folder stays named under other settings, and serves no other study', async () => {
  const [site, { url: queue }, study, folder] = [await web(), await redisServer(), newStudy(), newStudy()];
  const seeds = seedsOf([`${site.origin}/`]);
  const worker = background((signal) => work(folder, { queue, signal }));
  await crawlOnQueue(study, seeds, { queue });
  expect((await crawlOnQueue(study, [], { queue, pagesPerSite: 2 })).unmerged).toHaveLength(1);
  background((signal) => crawlOnQueue(newStudy(), seeds, { queue, signal }));
  expect((await worker).message).toContain('belongs to another study');
});

test("a Retry-After in the coordinator's study holds for a worker with an empty folder", async () => {
  const [site, { url: queue }] = [await web({ '/': answer(429, { 'retry-after': '3600' }) }), await redisServer()];
  const seeds = seedsOf([`${site.origin}/`]);
  const { study } = await crawled(seeds);
  background((signal) => work(newStudy(), { queue, signal }));
  const { outcomes } = await crawlOnQueue(study, seeds, { queue, retryFailed: true });
  expect([outcomes, site.pages().length]).toEqual([{ rate_limited: 1 }, 1]);
});

test('Redis gets a window of the list and no password, and serves one crawl', async () => {
  const [site, server] = [await web(), await redisServer()];
  const [redis, queue, proxy] = [server.client(), server.url, site.origin.replace('//', '//me:hunter2@')];
  background((signal) => crawlOnQueue(newStudy(), seedsOf(hosts(5000)), { queue, proxy, signal }));
  await eventually(async () => expect(await redis.llen('prismata:jobs:wait')).toBe(2000));
  const job = await redis.hget(`prismata:jobs:${await redis.lindex('prismata:jobs:wait', 0)}`, 'data');
  expect(job).toContain('.test/');
  expect(job).not.toContain('hunter2');
  const resolver = () => Promise.reject(new Error('A name was resolved.'));
  await expect(work(newStudy(), { queue, resolver })).rejects.toThrow('--proxy');
  await expect(crawlOnQueue(newStudy(), seedsOf(hosts(1)), { queue })).rejects.toThrow('Another crawl');
  expect(await redis.llen('prismata:jobs:wait')).toBe(2000);
});

test('a wrong address or password is named at once, without the password', async () => {
  const server = await redisServer('--requirepass', 'right');
  const connect = (queue) => work(newStudy(), { queue }).catch((error) => error.message);
  const withPassword = server.url.replace('//', '//:hunter2@');
  expect(await connect('localhost')).toContain('--queue takes');
  expect(await connect(server.url)).toContain('PRISMATA_REDIS_PASSWORD');
  expect(await connect(withPassword)).toMatch(/^(?!.*hunter2).*WRONGPASS/);
  expect(await connect(server.url.replace('//', '//:100%@'))).toContain('%25');
  await server.kill();
  expect(await connect(withPassword)).toMatch(/^(?!.*hunter2).*ECONNREFUSED/);
});

test('the password in the environment goes with a user name in the address', async () => {
  const server = await redisServer('--requirepass', 'other', '--user', 'me', 'on', '>p%@ss', '+@all');
  vi.stubEnv('PRISMATA_REDIS_PASSWORD', 'p%@ss');
  onTestFinished(() => void vi.unstubAllEnvs());
  const redis = await connectRedis(server.url.replace('//', '//me@'));
  expect(await redis.acl('WHOAMI').finally(() => redis.disconnect())).toBe('me');
});

test('a worker names missing weights before any job comes', async () => {
  const { url: queue } = await redisServer();
  await expect(work(newStudy(), { queue, weights: 'missing.bin' })).rejects.toThrow('Cannot read the weights');
});

test("workers take turns at a host, and one's Retry-After holds for another after Redis lost it", async () => {
  const server = await redisServer();
  const [one, other] = [0, 1].map(() => new RedisGate(server.client(), newStudy()));
  const { signal } = new AbortController();
  const leave = await one.enter('a.test', signal);
  await expect(other.enter('a.test', AbortSignal.timeout(500))).rejects.toThrow();
  const leftAt = Date.now();
  await leave(400, false);
  await (await other.enter('a.test', signal))(3_600_000, true);
  expect(Date.now() - leftAt).toBeGreaterThanOrEqual(400);

  await expect(one.enter('a.test', signal)).rejects.toMatchObject({ outcome: 'rate_limited' });
  await server.kill();
  await server.start();
  await expect(one.enter('a.test', signal)).rejects.toMatchObject({ outcome: 'rate_limited' });
  await one.enter('b.test', signal);
});

test('merging counts a page once, repeats nothing and refuses damage', async () => {
  const both = { 'http://b.test/': '<p>Two</p>' };
  const sources = [await studyOf({ 'http://a.test/': '<p>One</p>', ...both }), await studyOf(both)];
  const study = newStudy();
  const { copied } = await mergeStudies(study, sources);
  expect(await mergeStudies(study, [...sources, study])).toEqual({ copied: 0, present: 2 * copied });
  expect(await rowsOf(study, 'SELECT text FROM texts ORDER BY url')).toEqual([{ text: 'One' }, { text: 'Two' }]);
  expect(study.runs()).toHaveLength(2);

  writeFileSync(sources[1].path('segments', sources[1].segments()[0], 'pages.warc.gz'), 'cut');
  await expect(mergeStudies(newStudy(), [sources[1]])).rejects.toThrow('fails its checksum');
});

test.each([false, true])(
  'workers with folders of their own add the pages that one machine does (merged: %s)',
  async (merged) => {
    const links = html([...'abcdef'].map((name) => `<a href="/${name}">${name}</a>`).join(''));
    const routes = () => ({
      'http://flaky.test/': [answer(404), links],
      'http://gone.test/': [answer(404), answer(404), links],
      'http://moved.test/': redirect('http://new.test/'),
      'http://new.test/': [links, html('<a href="/x">x</a><a href="/y">y</a><a href="/z">z</a>')],
    });
    const urls = ['flaky', 'gone', 'moved'].map((name) => `http://${name}.test/`);
    const [local, queued, { url: queue }] = [await web(routes()), await web(routes()), await redisServer()];
    const [alone, study, one, other] = [0, 1, 2, 3].map(newStudy);
    for (const [folder, settings] of [
      [one, { pagesPerSite: 2 }],
      [other, { pagesPerSite: 2, retryFailed: true }],
      [one, { pagesPerSite: 3 }],
      [other, { pagesPerSite: 4 }],
    ]) {
      await crawled(urls, { study: alone, proxy: local.origin, ...settings });
      const stop = new AbortController();
      const worker = work(folder, { queue, proxy: queued.origin, signal: stop.signal });
      await crawlOnQueue(study, seedsOf(urls), { queue, delayMs: 0, ...settings }).finally(() => stop.abort());
      await worker;
      if (merged) await mergeStudies(study, [folder]);
    }
    await mergeStudies(study, [one, other]);
    const sql = 'SELECT site, outcome, count(*) AS pages FROM pages GROUP BY ALL ORDER BY ALL';
    expect(await rowsOf(study, sql)).toEqual(await rowsOf(alone, sql));
    expect((await rowsOf(study, sql)).map(({ pages }) => pages)).toEqual([4, 1, 4]);
  },
);
