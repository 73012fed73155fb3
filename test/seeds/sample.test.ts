import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { download } from '../../src/seeds/download.js';
import { readSeeds, sampleSeeds } from '../../src/seeds/index.js';
import { loopbackServer } from '../support/loopback.js';
import { prismata, scratch } from '../support/study.js';

const listOf = (length, more) => ({
  seeds: Array.from({ length }, (_, at) => ({ url: `https://s${at}.example/`, ...more(at) })),
});
const ranked = listOf(10_000, (at) => ({ rank: at + 1 }));
const inTop = ({ seeds }) => seeds.filter(({ rank }) => rank <= 1000).length;

test('strata get their share, and the seed alone decides the draw', () => {
  const sample = sampleSeeds(ranked, { size: 200 });
  expect([sample.seeds.length, inTop(sample)]).toEqual([200, 20]);
  expect(sampleSeeds({ seeds: ranked.seeds.toReversed() }, { size: 200 }).seeds).toEqual(sample.seeds);
  expect(sampleSeeds(ranked, { size: 200, seed: 2 }).seeds).not.toEqual(sample.seeds);
  expect(inTop(sampleSeeds(ranked, { size: 200, allocation: 'equal' }))).toBe(100);
  expect(sampleSeeds(ranked, { size: 3000, allocation: 'equal' }).strata.map(({ drawn }) => drawn)).toEqual([
    1000, 2000,
  ]);
});

test('a site in a tiny stratum is drawn as often as any other', () => {
  const list = listOf(20, (at) => ({ category: at ? 'common' : 'rare' }));
  const draws = Array.from({ length: 2000 }, (_, seed) => sampleSeeds(list, { size: 2, seed }).seeds);
  expect(draws.filter((seeds) => seeds.some(({ category }) => category === 'rare')).length / 2000).toBeCloseTo(0.1, 1);
});

test('refuses a top that the list does not have', () => {
  const buckets = listOf(5000, (at) => ({ rank: at < 1000 ? 1000 : 5000 }));
  expect(() => sampleSeeds(buckets, { top: 1500 })).toThrow(/by bucket.*1000, 5000/);
  expect(sampleSeeds(buckets, { top: 1000 }).seeds).toHaveLength(1000);
  expect(() =>
    sampleSeeds(
      listOf(5, () => ({})),
      { top: 3 },
    ),
  ).toThrow(/no ranks/);
  expect(() => sampleSeeds(ranked, { top: 10, size: 11 })).toThrow(/Lower --size/);
});

test('keeps the best-ranked host of a site', () => {
  const seeds = [
    { url: 'https://a.shop.example/', rank: 2 },
    { url: 'https://b.shop.example/', rank: 1 },
  ];
  expect(sampleSeeds({ seeds }, { onePerSite: true }).seeds).toEqual([seeds[1]]);
});

test('downloads Tranco by its ID and records it in the sample', async () => {
  const files = { '/top-1m-id': 'K25GW', '/download/K25GW/3': '1,a.example\r\n2,b.example\r\n3,c.example\r\n' };
  const { origin: base } = await loopbackServer(({ url }, response) =>
    response.writeHead(files[url] ? 200 : 404).end(files[url]),
  );
  const out = join(scratch(), 'sites.csv');
  await prismata(['seeds', 'tranco', '--top', '3', '--size', '2', '--base-url', base, '--out', out]);
  const { seeds, list } = await readSeeds(out);
  expect(seeds).toEqual(Array(2).fill({ url: expect.any(String), bare: true, rank: expect.any(Number) }));
  expect(list.source).toMatchObject({ source: { name: 'tranco', id: 'K25GW' }, sample: { size: 2, seed: 1 } });
  expect((await prismata(['seeds', 'tranco', '--list-id', 'XXXX', '--base-url', base])).stderr).toMatch(
    /Check --list-id/,
  );
});

test("downloads a country's CrUX list", async () => {
  const list = gzipSync('origin,rank\nhttp://a.example,1000\n');
  const { origin: base } = await loopbackServer(({ url }, response) =>
    response.writeHead(url === '/data/country/de/202601.csv.gz' ? 200 : 404).end(list),
  );
  const { stdout } = await prismata([
    'seeds',
    'crux',
    '--country',
    'DE',
    '--month',
    '2026-01',
    '--base-url',
    base,
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout).seeds).toEqual([{ url: 'http://a.example/', rank: 1000 }]);
});

test('a download is tried again after overload or a cut, and not after a refusal', async () => {
  let requests = 0;
  const { origin: base } = await loopbackServer(({ url }, response) => {
    if (++requests === 1 || url === '/refused') response.writeHead(requests === 1 ? 503 : 403).end();
    else if (requests === 2) response.writeHead(200, { 'content-length': 9 }).write('half', () => response.destroy());
    else response.end('whole');
  });
  expect(String(await download(base, { backoffMs: 1 }))).toBe('whole');
  await expect(download(`${base}/refused`, { backoffMs: 1 })).rejects.toThrow(/HTTP 403/);
  expect(requests).toBe(4);
});
