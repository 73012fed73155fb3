import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../src/base/errors.js';
import { DEFAULT_SEEDS, parseSeeds, readSeeds } from '../../src/seeds/read.js';
import { zipOf } from '../support/archives.js';
import { prismata, scratch } from '../support/study.js';

const read = (content) => parseSeeds(Buffer.from(content), 'sites.csv');
const urls = async (content) => (await read(content)).seeds.map(({ url }) => url);

test('normalises a BOM, CRLF, blanks, comments, duplicates and IDNs, and names each bad line', async () => {
  const lines = [
    '\ufeffShop.Example',
    '',
    '# mine',
    'shop.example.',
    'htp://shop.example',
    ' bücher.example ',
    'http://a.example/x?y#z',
  ];
  lines.push(
    '1.000',
    'ann@mail.example',
    'https://ann:secret@b.example/',
    '_dns.resolver.arpa',
    '127.0.0.1:8080/a',
    'c.example # note',
  );
  const { seeds, rejected, list } = await read(lines.join('\r\n'));
  expect(seeds).toEqual([
    { url: 'https://shop.example/', bare: true },
    { url: 'https://xn--bcher-kva.example/', bare: true },
    { url: 'http://a.example/x?y' },
    { url: 'https://127.0.0.1:8080/a', bare: true },
    { url: 'https://c.example/', bare: true },
  ]);
  expect(rejected.map((message) => message.split(': ')[0])).toEqual(
    [5, 8, 9, 10, 11].map((line) => `sites.csv:${line}`),
  );
  expect(rejected[0]).toBe(
    'sites.csv:5: "htp://shop.example" is not a domain or an http(s) URL. Correct the line or delete it.',
  );
  expect(rejected.join()).not.toContain('secret');
  expect(list).toMatchObject({ seeds: 5, duplicates: 1, rejected: 5 });
});

test("a row that starts with a spreadsheet's error is read or named, and never taken for a comment", async () => {
  const { seeds, rejected } = await read('rank,domain\n#N/A,a.example\n#DIV/0!,b.example\n#3,c.example\n');
  expect(seeds).toEqual([{ url: 'https://a.example/', bare: true }]);
  expect(rejected).toEqual([expect.stringContaining('sites.csv:3: The rank "#DIV/0!"')]);
});

const TABLE = 'rank,domain,category\n7,a.example,news\n2000,b.example,shop\n';

test.each([
  ['clean', TABLE],
  ['semicolons and capitals', 'sep=;\nRANK;Domain;Category\n7;a.example;news\n2.000;b.example;shop'],
  ['a title and empty rows', `Sites,,\n,,\n${TABLE},,\n`],
  ['quotes', '"Category","Web site","Rank","Note"\n"news","a.example","7","two\nlines"\n"shop","b.example","2,000",""'],
  ['tabs in UTF-16', Buffer.from(`\ufeff${TABLE.replaceAll(',', '\t')}`, 'utf16le')],
  ['a repeated header', TABLE + TABLE],
  ['gzip', gzipSync(TABLE)],
  ['ZIP', zipOf({ 'top-1m.csv': TABLE })],
  ['Radar', 'rank,domain,categories\n7,a.example,news;video\n2000,b.example,shop'],
])('reads a table with %s', async (_, content) => {
  const { seeds, rejected } = await read(content);
  expect(rejected).toEqual([]);
  expect(seeds).toEqual([
    { url: 'https://a.example/', bare: true, rank: 7, category: 'news' },
    { url: 'https://b.example/', bare: true, rank: 2000, category: 'shop' },
  ]);
});

test.each([
  ['ranked', '1000,a.example\r\n1003,b.example\r\n'],
  ['ranked', '1000 a.example\n1003 b.example\n'],
  ['ranked', '1000.0,a.example\n'],
  ['ranked', '１０００,a.example\n'],
  ['crux', 'origin,rank\nhttps://a.example,1000\n'],
  [
    'majestic',
    'GlobalRank,TldRank,Domain,TLD,RefSubNets,IDN_Domain,PrevGlobalRank\n1000,3,a.example,example,9,a.example,8\n',
  ],
])('reads the %s layout', async (layout, content) => {
  const { seeds, list } = await read(content);
  expect(seeds[0]).toMatchObject({ url: 'https://a.example/', rank: 1000 });
  expect(list.layout).toBe(layout);
});

test('a comma stays in a URL, and where that cannot be told the message says so', async () => {
  expect(await urls('https://a.example/0,15,3.html\nb.example')).toEqual([
    'https://a.example/0,15,3.html',
    'https://b.example/',
  ]);
  expect(await urls('url\nhttps://a.example/0,15')).toEqual(['https://a.example/0,15']);
  await expect(read('https://a.example/x,news')).rejects.toThrow(/sites.csv:1: cannot tell.*header/);
});

test('several sites on a line are not dropped in silence', async () => {
  await expect(read('a.example, b.example')).rejects.toThrow(/sites.csv:1: the line names several sites/);
});

test('an unclosed quote or a bad rank costs its own line', async () => {
  const { seeds, rejected } = await read('rank,domain\n1,"a.example\n2,b.example\nthird,c.example\n');
  expect(seeds.map(({ rank }) => rank)).toEqual([2]);
  expect(rejected).toEqual([
    expect.stringMatching(/^sites.csv:2:/),
    expect.stringMatching(/^sites.csv:4: The rank "third"/),
  ]);
});

test('the command fails when nothing is left', async () => {
  const file = join(scratch(), 'sites.txt');
  writeFileSync(file, 'not a site\n');
  const { status, stderr } = await prismata(['seeds', file]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/sites.txt:1: "not a site".*\n.*names no site/);
});

test('any text gives web URLs or a UserError', async () => {
  const piece = fc.constantFrom(...'a.example http:// url rank 12 , ; | " # / : @ [ ] é \n \r \t \0'.split(' '), ' ');
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 30, size: 'max' }), async (pieces) => {
      const found = await urls(pieces.join('')).catch((error) =>
        error instanceof UserError ? [] : Promise.reject(error),
      );
      for (const url of found) expect(new URL(url).href).toBe(url.match(/^https?:[^#]+$/)?.[0]);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test('the shipped list has 1,500 sites, says who compiled it and claims no ranks', async () => {
  const { seeds, rejected, list } = await readSeeds(DEFAULT_SEEDS);
  expect(seeds.length).toBeGreaterThanOrEqual(1500);
  expect(rejected).toEqual([]);
  expect(seeds.filter(({ rank, category }) => rank !== undefined || !category)).toEqual([]);
  expect(list).toMatchObject({ duplicates: 0, source: { compiled_by: expect.stringContaining('language model') } });
});

test('a line that is not UTF-8 is named where that would change its address or category', async () => {
  const csv = 'url,category,note\nhttps://a.example/café,,\nb.example,Société,\nc.example,News,café\n';
  const { seeds, rejected } = await parseSeeds(Buffer.from(csv, 'latin1'), 'a.csv');
  expect(seeds).toMatchObject([{ url: 'https://c.example/' }]);
  expect(rejected).toEqual([2, 3].map((line) => expect.stringMatching(`a.csv:${line}: .* is not UTF-8`)));
});

test('a category that a sample guards from spreadsheets reads back as it was', async () => {
  const { seeds } = await parseSeeds(Buffer.from("url,category\na.example,'+18\n"), 'a.csv');
  expect(seeds[0].category).toBe('+18');
});
