import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFiles } from '../../src/crawler/import/import-files.js';
import { warcRecords } from '../../src/crawler/import/warc-records.js';
import { Study, Views } from '../../src/store/index.js';
import { folderOf, imported, joined, pagesIn, warcRecord, warcResponse, zipOf } from '../support/archives.js';
import { prismata, scratch } from '../support/study.js';

const at = (path) => `http://a.example/${path}`;
const page = (path, options) => warcResponse(at(path), `<p>${path}`, options);
const summary = (pages) =>
  Object.fromEntries(pages.map(({ url, text, outcome }) => [url.replace(at(''), ''), text ?? outcome]));
const chunked = (body) => joined(`${body.length.toString(16)}\r\n`, body, '\r\n0\r\n\r\n');
const CHUNKED = { 'Transfer-Encoding': 'chunked' };

test('undoes framing, encodings and charsets as archivers leave them', async () => {
  const { pages, damaged } = await imported({
    'a.warc': joined(
      warcResponse(`<${at('brackets')}>`, '<p>text'),
      warcResponse(at('chunked'), chunked(gzipSync('<p>text')), { http: { ...CHUNKED, 'Content-Encoding': 'gzip' } }),
      warcResponse(at('brotli'), brotliCompressSync('<p>text'), { http: { 'Content-Encoding': 'br' } }),
      warcResponse(at('decoded'), '<p>text', {
        http: { ...CHUNKED, 'Content-Encoding': 'gzip', 'Content-Length': 27 },
      }),
      warcResponse(at('cyrillic'), Buffer.of(0xc4, 0xe0), {
        http: { 'Content-Type': 'text/html; charset=windows-1251' },
      }),
      warcRecord(
        'response',
        at('hints'),
        'HTTP/1.1 103 X\r\n\r\nHTTP/1.1 200 X\r\nContent-Type: text/html\r\n\r\n<p>text',
      ),
      warcRecord('resource', at('resource'), '<p>text', { 'Content-Type': 'text/html' }),
    ),
  });
  expect(summary(pages)).toEqual({
    brackets: 'text',
    chunked: 'text',
    brotli: 'text',
    decoded: 'text',
    hints: 'text',
    resource: 'text',
    cyrillic: 'Да',
  });
  expect(damaged).toEqual([]);
});

test('a body that is not all there is never ok', async () => {
  const { pages } = await imported({
    'a.warc': joined(
      page('marked', { warc: { 'WARC-Truncated': 'length' } }),
      page('short', { http: { 'Content-Length': 999 } }),
      page('range', { status: 206 }),
      warcResponse(at('chunks'), '4\r\n<p>a\r\n', { http: CHUNKED }),
      warcResponse(at('gzip'), gzipSync('<p>text').subarray(0, -9), { http: { 'Content-Encoding': 'gzip' } }),
      page('cut').subarray(0, -6),
    ),
  });
  expect(pages.map(({ outcome }) => outcome)).toEqual(Array(6).fill('truncated'));
});

test('assets, frames, redirects and notes are no pages', async () => {
  const request = (path, destination) =>
    warcRecord('request', at(path), `GET / HTTP/1.1\r\nSec-Fetch-Dest: ${destination}\r\n\r\n`);
  const visit = { warc: { 'WARC-Page-ID': '1', 'WARC-Resource-Type': 'document' } };
  const { pages, others } = await imported({
    'a.warc': joined(
      ...[request('before', 'iframe'), page('before'), page('after'), request('after', 'iframe')],
      ...[page('visit', visit), page('visit-frame', visit), page('xhr', { warc: { 'WARC-Resource-Type': 'xhr' } })],
      ...[page('robots.txt', { status: 404 }), page('moved', { status: 301 }), page('gone', { status: 404 })],
      page('style', { http: { 'Content-Type': 'text/css' } }),
      warcRecord('resource', `urn:text:${at('')}`, '<p>x', { 'Content-Type': 'text/html' }),
    ),
  });
  expect(summary(pages)).toEqual({ visit: 'visit', gone: 'http_error' });
  expect(others).toBe(7);
});

test('a revisit gets its body from any file, or is counted as missing', async () => {
  const revisit = (path, digest) =>
    warcResponse(at(path), '', { type: 'revisit', warc: { 'WARC-Payload-Digest': digest } });
  const { pages } = await imported({
    'a.warc': joined(revisit('copy', 'sha1:A'), revisit('lost', 'sha1:B'), revisit('original', 'sha1:A')),
    'b.warc.gz': gzipSync(page('original', { warc: { 'WARC-Payload-Digest': 'sha1:A' } })),
  });
  expect(summary(pages)).toEqual({ copy: 'original', original: 'original', lost: 'not_archived' });
});

test('a revisit needs no type, keeps its own status, and may change its page', async () => {
  const digest = (name) => ({ 'WARC-Payload-Digest': name });
  const { pages, others } = await imported({
    'a.warc': joined(
      page('original', { warc: digest('A') }),
      warcRecord('revisit', at('headless'), '', digest('A')),
      warcRecord('revisit', at('unmodified'), 'HTTP/1.1 304 X\r\n\r\n', {
        'WARC-Refers-To-Target-URI': at('original'),
      }),
      page('image', { http: { 'Content-Type': 'image/png' }, warc: digest('B') }),
      warcRecord('revisit', at('image-again'), '', digest('B')),
      page('gone', { status: 404, warc: digest('C') }),
      warcResponse(at('found'), '', { type: 'revisit', warc: digest('C') }),
      page('changed'),
      warcResponse(at('changed'), '', { type: 'revisit', warc: { ...digest('A'), 'WARC-Date': '2026-02-01' } }),
    ),
  });
  const copies = { original: 'original', headless: 'original', unmodified: 'original', changed: 'original' };
  expect([summary(pages), others]).toEqual([{ ...copies, gone: 'http_error', found: 'gone' }, 2]);
});

test('a damaged file is named, keeps the records around the damage, and stores nothing twice on a second run', async () => {
  const corrupt = gzipSync(page('corrupt'), { level: 0 });
  corrupt[corrupt.length - 14] ^= 1;
  const cut = gzipSync(page('cut-short-at-the-end'), { level: 0 }).subarray(0, -20);
  const folder = folderOf({ 'a.warc.gz': joined(gzipSync(page('first')), corrupt, gzipSync(page('third')), cut) });
  const study = scratch();
  for (const _ of ['first run', 'second run']) {
    const { status, stderr } = await prismata(['import', join(folder, 'a.warc.gz'), '--study', study]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/a.warc.gz: the gzip data from byte \d+ is damaged/)]);
  }
  expect(summary(await pagesIn(study))).toEqual({
    first: 'first',
    third: 'third',
    'cut-short-at-the-end': 'truncated',
  });
  expect(await Views.with(Study.open(study), {}, (views) => views.rows('FROM raw_captures'))).toHaveLength(3);
});

test('wherever bytes are lost, whole records are sound and those out of reach survive', async () => {
  const blocks = [0, 1, 2, 3].map((number) => `block ${number} `.repeat(20));
  await fc.assert(
    fc.asyncProperty(
      fc.boolean(),
      fc.nat(),
      // Four bytes could hide in the blank line after a plain record, which writers do not all get right.
      fc.integer({ min: 5, max: 40 }),
      fc.integer({ min: 7, max: 999 }),
      async (packed, place, lost, size) => {
        const members = blocks.map((block, number) =>
          (packed ? gzipSync : Buffer.from)(warcRecord('resource', at(number), block)),
        );
        // A plain record counts as whole only if the mark of the next one follows it.
        const start = Math.max(packed ? 0 : 5, place % members[1].length);
        members[1] = joined(members[1].subarray(0, start), members[1].subarray(start + lost));
        const file = joined(...members);
        const chunks = Array.from({ length: Math.ceil(file.length / size) }, (_, n) =>
          file.subarray(n * size, (n + 1) * size),
        );
        const whole = [];
        for await (const { block, cut } of warcRecords(Readable.from(chunks), () => {}))
          if (!cut) whole.push(String(block));
        expect(whole.filter((block) => block !== blocks[1])).toEqual([blocks[0], blocks[2], blocks[3]]);
      },
    ),
    { seed: 1, numRuns: 600 },
  );
});

test('reads a large file that is one gzip member, and refuses a page past the limit', async () => {
  const large = (path) => warcResponse(at(path), Buffer.alloc(21 * 2 ** 20, 'a'));
  const { pages, damaged } = await imported({
    'a.warc.gz': gzipSync(joined(page('a'), large('b'), large('c'), page('d')), { level: 1 }),
  });
  expect([summary(pages), damaged]).toEqual([{ a: 'a', b: 'too_large', c: 'too_large', d: 'd' }, []]);
});

const pageList = (...paths) =>
  ['{"format":"json-pages-1.0"}', ...paths.map((path) => JSON.stringify({ url: at(path) }))].join('\n');

function wacz(hashed) {
  const warc = joined(
    page('seed', { status: 302, http: { Location: '/home' } }),
    page('home'),
    page('frame'),
    page('inner'),
  );
  const hash = `sha256:${createHash('sha256')
    .update(hashed ?? warc)
    .digest('hex')}`;
  return zipOf({
    'archive/a.warc': warc,
    'pages/pages.jsonl': pageList('seed', 'absent'),
    'pages/extraPages.jsonl': pageList('inner#top'),
    'datapackage.json': JSON.stringify({ resources: [{ path: 'archive/a.warc', hash }] }),
  });
}

test.each([
  ['a WACZ', wacz()],
  ['a WACZ of WACZ files', zipOf({ 'one.wacz': wacz() })],
])('%s gives the pages that it lists', async (_, content) => {
  const { pages, damaged } = await imported({ 'a.wacz': content });
  expect([summary(pages), damaged]).toEqual([{ home: 'home', inner: 'inner', absent: 'not_archived' }, []]);
});

test('a WACZ follows redirects in any order of records, and counts those that lead nowhere', async () => {
  const redirect = (path, Location) => page(path, { status: 302, http: { Location } });
  const { pages } = await imported({
    'a.wacz': zipOf({
      'archive/a.warc': joined(page('home'), redirect('hop', '/home'), redirect('loop', '/loop')),
      'archive/b.warc': joined(redirect('seed', '/hop'), redirect('moved', '/lost')),
      'pages/pages.jsonl': pageList('seed', 'loop', 'moved'),
    }),
  });
  expect(summary(pages)).toEqual({ home: 'home', loop: 'too_many_redirects', lost: 'not_archived' });
});

test('names a WACZ that is altered or cut, and goes on', async () => {
  const { pages, damaged } = await imported({ 'a.wacz': wacz().subarray(0, 99), 'b.wacz': wacz('other') });
  expect(damaged).toEqual([
    expect.stringContaining('a.wacz: '),
    expect.stringMatching(/b.wacz: archive\/a.warc: its SHA-256/),
  ]);
  expect(summary(pages).home).toBe('home');
});

test('a page that comes back to an earlier version shows that one, however the captures arrive', async () => {
  const on = (day, text, type = 'response') =>
    warcResponse(at('page'), type === 'revisit' ? '' : `<p>${text}`, {
      type,
      warc: { 'WARC-Date': `2026-01-0${day}T00:00:00Z`, 'WARC-Payload-Digest': `sha1:${text}` },
    });
  const [first, second, third] = [on(1, 'A'), on(2, 'B'), on(3, 'A')];
  for (const imports of [
    [joined(first, second, third)],
    [joined(first, third), second],
    [joined(first, second, on(3, 'A', 'revisit'))],
  ]) {
    const study = scratch();
    const folders = imports.map((records) => folderOf({ 'a.warc': records }));
    for (const folder of folders) await importFiles([folder], study);
    expect(await pagesIn(study)).toMatchObject([{ text: 'A', captured_at: expect.stringContaining('2026-01-03') }]);
    expect(await importFiles(folders, study)).toMatchObject({ done: 0 });
  }
});
