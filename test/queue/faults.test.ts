import { expect, test } from 'vitest';
import { Study } from '../../src/store/index.js';
import { eventually, redisServer, started } from '../support/redis.js';
import { BIN, prismata, scratch } from '../support/study.js';
import { hosts, html, rowsOf, seedFile, web } from '../support/web.js';

const SEEDS = hosts(6);
const EACH_ONCE = SEEDS.map((url) => ({ url, outcome: 'ok' }));
const pagesOf = (dir) => rowsOf(Study.open(dir), 'SELECT url, outcome FROM pages ORDER BY url');

/** A crawl of six sites and its worker. Three are committed, and three hang until `release`. */
async function halfDone({ persistence = [], ownFolder = false } = {}) {
  let hanging = [];
  const site = await web((url) =>
    hanging && /site[345].test\/$/.test(url) ? (response) => hanging.push(response) : undefined,
  );
  const redis = await redisServer(...persistence);
  const study = scratch();
  const folder = ownFolder ? scratch() : study;
  const common = ['--queue', redis.url, '--proxy', site.origin];
  const args = [BIN, 'crawl', seedFile(SEEDS), '--study', study, '--timeout', '100', ...common];
  const crawl = () => started('node', args);
  const work = (dir = folder) => started('node', [BIN, 'worker', '--study', dir, ...common]);
  const [coordinator, worker] = [crawl(), work()];
  await coordinator.says('3 of 6 seeds');
  await eventually(() => expect(hanging).toHaveLength(3));
  function release() {
    for (const response of hanging) response.end(`<p>Late page ${response.req.url}</p>`);
    hanging = undefined;
  }
  const requestsFor = (n) => site.pages().filter(({ url }) => url === SEEDS[n]);
  return { redis, study, folder, crawl, work, coordinator, worker, release, requestsFor };
}

test("another worker takes over a killed worker's jobs", async () => {
  const { study, work, coordinator, worker, release, requestsFor } = await halfDone();
  await worker.kill();
  release();
  work();
  expect(await coordinator.ended).toMatchObject({ status: 0 });
  expect(await pagesOf(study)).toEqual(EACH_ONCE);
  expect([0, 5].map((n) => requestsFor(n).length)).toEqual([1, 2]);
});

test('a coordinator that was killed, and Redis with it, goes on from the receipts of a folder elsewhere', async () => {
  const { redis, study, folder, crawl, coordinator, release, requestsFor } = await halfDone({ ownFolder: true });
  await Promise.all([coordinator.kill(), redis.kill()]);
  await redis.start();
  const again = crawl();
  release();
  const { status, output } = await again.ended;
  expect(output).toContain('3 of 6 seeds were already done');
  expect(output).toContain(`${folder}. Bring them in`);
  expect(status).toBe(0);
  expect(requestsFor(0)).toHaveLength(1);
  expect(await prismata(['merge', folder, '--study', study])).toMatchObject({ status: 0 });
  expect(await pagesOf(study)).toEqual(EACH_ONCE);
});

test('workers go on while the coordinator is dead, and the next one fetches nothing twice', async () => {
  const { study, crawl, coordinator, release, requestsFor } = await halfDone();
  await coordinator.kill();
  release();
  expect(await crawl().ended).toMatchObject({ status: 0 });
  expect(await pagesOf(study)).toEqual(EACH_ONCE);
  expect(SEEDS.flatMap((_, n) => requestsFor(n))).toHaveLength(6);
});

test.each([
  ['without', []],
  ['with', ['--appendonly', 'yes']],
])('a restart of Redis %s persistence loses nothing', async (_, persistence) => {
  const { redis, study, coordinator, worker, release } = await halfDone({ persistence });
  await redis.kill();
  release();
  await worker.says('is gone');
  await redis.start();
  expect(await coordinator.ended).toMatchObject({ status: 0 });
  expect(await pagesOf(study)).toEqual(EACH_ONCE);
});

test("a stopped crawl's jobs stay out of the next study, and are handed out again when it resumes", async () => {
  const { redis, study, crawl, work, coordinator, worker, release } = await halfDone();
  await coordinator.kill('SIGINT');
  await worker.kill('SIGINT');
  release();
  const [client, next] = [redis.client(), scratch()];
  expect(await client.llen('prismata:jobs:wait')).toBe(3);
  const early = work(next);
  await eventually(async () => expect(await client.exists('prismata:jobs:wait', 'prismata:jobs:active')).toBe(0));
  await early.kill('SIGINT');
  expect(await pagesOf(next)).toEqual([]);
  work();
  expect(await crawl().ended).toMatchObject({ status: 0 });
  expect(await pagesOf(study)).toEqual(EACH_ONCE);
});

test('a crawl resumes while Redis still holds the jobs of a killed worker', async () => {
  const { study, crawl, work, coordinator, worker, release } = await halfDone();
  await Promise.all([coordinator.kill('SIGINT'), worker.kill()]);
  release();
  work();
  expect(await crawl().ended).toMatchObject({ status: 0 });
  expect(await pagesOf(study)).toEqual(EACH_ONCE);
});

test('a stopped worker gives its jobs back, and a coordinator stops even while Redis is away', async () => {
  const { redis, coordinator, worker, work } = await halfDone();
  expect(await worker.kill('SIGTERM')).toMatchObject({ status: 130 });
  expect(await redis.client().llen('prismata:jobs:wait')).toBe(3);
  const second = work();
  await second.says('Waiting for jobs');
  await redis.kill();
  await second.says('is gone');
  const ends = await Promise.all([coordinator.kill('SIGINT'), second.kill('SIGINT')]);
  expect(ends).toMatchObject([{ status: 130 }, { status: 130 }]);
});

test('a page that kills every worker ends as crashed, and takes no other page along', async () => {
  const [redis, study] = [await redisServer(), scratch()];
  const [before, fatal, after, slow] = ['a.test/1', 'a.test/2', 'a.test/3', 'b.test/'].map((page) => `http://${page}`);
  let worker: ReturnType<typeof started>;
  let deaths = 0;
  const site = await web({
    [fatal]: () => worker.kill(),
    // It is in hand at every death, unless it is done alone.
    [slow]: (response) => setTimeout(html('<p>Slow</p>'), 1500, response),
  });
  const common = ['--queue', redis.url, '--proxy', site.origin, '--study', study];
  const { ended } = started('node', [BIN, 'crawl', seedFile([before, fatal, after, slow]), '--delay', '0', ...common]);
  const client = redis.client();
  for (; deaths < 7; deaths++) {
    worker = started('node', [BIN, 'worker', ...common]);
    if ((await Promise.race([worker.ended, ended])).status !== null) break;
    // Spares the wait for the leases to lapse.
    await client.del(...(await client.keys('prismata:*:lock')), 'prismata:host:a.test', 'prismata:host:b.test');
  }
  expect(deaths).toBe(5);
  expect(await ended).toMatchObject({ status: 0 });
  expect((await pagesOf(study)).map(({ outcome }) => outcome)).toEqual(['ok', 'crashed', 'ok', 'ok']);
});
