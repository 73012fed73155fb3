import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { retryAfterMs } from '../../src/base/retry-after.js';
import { htmlCapture, studyOf } from '../support/study.js';
import { answer, crawled, html, web } from '../support/web.js';

const timesOf = (site, host) => site.pages().flatMap(({ url, at }) => (url.includes(host) ? at : []));
const gapsOf = (site, host) => timesOf(site, host).flatMap((at, n, times) => (n ? at - times[n - 1] : []));
const robots = (text) => answer(200, {}, text);

test('a host rests between pages, longer if robots.txt asks, and learns who is calling', async () => {
  const site = await web({ 'http://slow.test/robots.txt': robots('User-agent: *\nCrawl-delay: 0.6') });
  const seeds = ['a', 'slow'].flatMap((name) => [1, 2, 3].map((page) => `http://${name}.test/${page}`));
  await crawled(seeds, { proxy: site.origin, delayMs: 200 });
  expect(Math.min(...gapsOf(site, 'a.test'))).toBeGreaterThanOrEqual(200);
  expect(Math.min(...gapsOf(site, 'slow.test'))).toBeGreaterThanOrEqual(600);
  expect(site.requests).toHaveLength(8);
  for (const { headers } of site.requests) expect(headers['user-agent']).toContain('Prismata/');
});

test('seeds that redirect to one host take turns there', async () => {
  let [open, most] = [0, 0];
  const counted = async (response) => {
    most = Math.max(most, ++open);
    await sleep(30);
    open--;
    html('<p>One site</p>')(response);
  };
  const site = await web((url) => {
    if (url.endsWith('robots.txt')) return undefined;
    return url === 'http://one.test/' ? counted : answer(301, { location: 'http://one.test/' });
  });
  const { rows } = await crawled(['http://a.test/', 'http://b.test/', 'http://one.test/'], { proxy: site.origin });
  expect(most).toBe(1);
  expect(rows.map(({ duplicate_of }) => duplicate_of)).toEqual([rows[2].page_id, rows[2].page_id, null]);
});

test('robots.txt: rules bind, 404 allows, and 5xx or silence disallows for now', async () => {
  const site = await web({
    'http://named.test/robots.txt': robots('User-agent: *\nAllow: /\n\nUser-agent: Prismata\nDisallow: /'),
    'http://other.test/robots.txt': robots('User-agent: other\nDisallow: /'),
    'http://moved.test/robots.txt': answer(301, { location: 'http://named.test/robots.txt' }),
    'http://huge.test/robots.txt': robots(
      `User-agent: *\n${'# filler\n'.repeat(56_000)}Disallow: /\n${'#'.repeat(2 ** 22)}`,
    ),
    'http://broken.test/robots.txt': answer(500),
    'http://hangs.test/robots.txt': () => undefined,
  });
  const expected = {
    'http://named.test/': 'robots_disallowed',
    'http://other.test/': 'ok',
    'http://moved.test/': 'robots_disallowed',
    'http://huge.test/': 'robots_disallowed',
    'http://broken.test/': 'robots_unavailable',
    'http://hangs.test/': 'robots_unavailable',
    'http://missing.test/': 'ok',
  };
  expect((await crawled(Object.keys(expected), { proxy: site.origin, timeoutMs: 1500 })).outcomes).toEqual(expected);
  expect(site.pages()).toHaveLength(2);
});

test('Retry-After pauses its host alone, and nonsense gets a backoff', async () => {
  const busy = (status, value) => [answer(status, { 'retry-after': value }), html(`<p>${value}</p>`)];
  const date = new Date(Date.now() + 4000).toUTCString();
  const site = await web({
    'http://seconds.test/': busy(429, '2'),
    'http://date.test/': busy(503, date),
    'http://nonsense.test/': busy(429, 'soon'),
  });
  const seeds = ['seconds', 'date', 'nonsense', 'free'].map((name) => `http://${name}.test/`);
  const { rows } = await crawled([...seeds, 'http://free.test/2'], { proxy: site.origin });
  expect(rows.map(({ outcome }) => outcome)).toEqual(Array(5).fill('ok'));
  expect(gapsOf(site, 'seconds')[0]).toBeGreaterThanOrEqual(2000);
  expect(timesOf(site, 'date')[1]).toBeGreaterThanOrEqual(Date.parse(date));
  expect(gapsOf(site, 'nonsense')[0]).toBeGreaterThanOrEqual(1000);
  expect(timesOf(site, 'free')[1]).toBeLessThan(timesOf(site, 'seconds')[1]);
});

test('a week of Retry-After defers the host, also after a restart', async () => {
  const site = await web({ 'http://week.test/1': answer(429, { 'retry-after': '604800' }) });
  const seeds = ['http://week.test/1', 'http://week.test/2'];
  const { study } = await crawled(seeds, { proxy: site.origin });
  const { rows } = await crawled(seeds, { proxy: site.origin, study, retryFailed: true });
  expect(rows.map(({ outcome }) => outcome)).toEqual(['rate_limited', 'rate_limited']);
  expect(Date.parse(JSON.parse(rows[1].details).deferred_until)).toBeGreaterThan(Date.now() + 6 * 86_400_000);
  expect(site.requests).toHaveLength(2);
});

test('a deferred page is taken up once its time has come', async () => {
  const site = await web();
  const details = { deferred_until: new Date(Date.now() - 1000).toISOString() };
  const study = await studyOf([htmlCapture(`${site.origin}/`, '', { outcome: 'rate_limited', details })]);
  expect((await crawled([`${site.origin}/`], { study })).rows).toMatchObject([{ outcome: 'ok' }]);
});

test.each([
  ['0', 0],
  ['120', 120_000],
  ['9'.repeat(400), 365 * 86_400_000],
  ['-5', undefined],
  ['soon 1', undefined],
  ['Wed, 21 Oct 2015 07:28:00 GMT', undefined],
])('Retry-After %s', (value, waitMs) => expect(retryAfterMs(value)).toBe(waitMs));
