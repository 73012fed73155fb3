import { createReadStream, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import { Study, verifyStudy } from '../../src/store/index.js';
import { htmlCapture, prismata, studyOf } from '../support/study.js';
import { rowsOf } from '../support/web.js';

const firstSegment = (study, file) => study.path('segments', study.segments()[0], file);
const twoSegments = async () => studyOf({ 'https://b.test/': 'Second' }, await studyOf({ 'https://a.test/': 'First' }));

function flipByte(file) {
  const bytes = readFileSync(file);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(file, bytes);
}

test('warcio reads our WARC files', async () => {
  const headers = [
    ['content-type', 'text/html'],
    ['content-encoding', 'gzip'],
    ['transfer-encoding', 'chunked'],
  ];
  const body = { format: 'html', headers, bytes: gzipSync('<p>Grüße</p>') };
  const study = await studyOf([
    htmlCapture('https://a.test/', '', { body }),
    htmlCapture('https://b.test/', '<p>File</p>'),
  ]);
  const records = [];
  for (const segment of study.segments()) {
    for await (const record of new WARCParser(createReadStream(study.path('segments', segment, 'pages.warc.gz')))) {
      records.push([record.warcTargetURI, record.warcType, await record.contentText()]);
    }
  }
  expect(records.sort()).toEqual([
    ['https://a.test/', 'response', '<p>Grüße</p>'],
    ['https://b.test/', 'resource', '<p>File</p>'],
  ]);
});

test.each([
  ['pages.warc.gz', flipByte],
  ['pages.warc.gz', rmSync],
  ['texts.parquet', flipByte],
  ['captures.parquet', rmSync],
  ['segment.json', (file) => writeFileSync(file, '{')],
])('verify sets aside a segment with a damaged %s (%#)', async (file, damage) => {
  const study = await twoSegments();
  damage(firstSegment(study, file));
  expect((await verifyStudy(study)).damaged).toMatchObject([{ problem: expect.stringContaining(file) }]);
  expect(await rowsOf(study, 'SELECT text FROM texts')).toEqual([{ text: 'Second' }]);
  expect(await verifyStudy(study)).toEqual({ segments: 1, damaged: [], set_aside_before: 1 });
});

test.each([
  ['labellings.parquet', flipByte],
  ['labellings.parquet', rmSync],
  ['texts.parquet', (file) => writeFileSync(file, 'PAR1')],
])('a damaged %s gives no result, but names the cure (%#)', async (file, damage) => {
  const study = await twoSegments();
  damage(firstSegment(study, file));
  await expect(rowsOf(study, 'FROM texts')).rejects.toThrow(/is damaged: .*prismata verify/);
});

test('the verify command fails once, and status keeps the count', async () => {
  const study = await twoSegments();
  flipByte(firstSegment(study, 'pages.warc.gz'));
  writeFileSync(study.path('runs', `${study.runs()[0].id}.json`), '');
  const run = (command) => prismata([command, '--study', study.dir]);
  expect(await run('stats')).toMatchObject({ status: 1, stderr: expect.stringContaining('prismata verify') });
  expect(await run('verify')).toMatchObject({ status: 1, stdout: expect.stringContaining('Captures lost: 1.') });
  expect((await run('verify')).status).toBe(0);
  expect((await run('status')).stdout).toContain('set aside in damaged/: 2');
});

test('a study of an unknown format is refused untouched', async () => {
  const study = await studyOf({ 'https://a.test/': 'First' });
  study.writeJson('study.json', { format: 99 });
  const files = () => readdirSync(study.dir, { recursive: true }).sort();
  const before = files();
  expect(() => Study.openOrCreate(study.dir)).toThrow('format 99');
  expect(files()).toEqual(before);
  expect(study.readJson('study.json')).toEqual({ format: 99 });
});

test('page data names no file, drives no terminal and leaves no secret in a table', async () => {
  const markup = '<p>=1+1 \x1b[2J "\'</p><input type=password value=hunter2><input type=hidden value=tok123>';
  const body = { format: 'html', headers: [['set-cookie', 'id=cookie456']], bytes: Buffer.from(markup) };
  const study = await studyOf([
    htmlCapture('https://a.test/../../x', '', { body }),
    htmlCapture('../\0\x1b[2J', '', { outcome: 'unreadable', reason: '\x1b]0;title\x07 \ud800' }),
  ]);
  for (const name of readdirSync(study.dir, { recursive: true })) expect(name).toMatch(/^[\w./-]+$/);
  const tables = await rowsOf(study, 'FROM pages LEFT JOIN texts USING (page_id) ORDER BY outcome');
  expect(tables).toMatchObject([{ text: '=1+1 \x1b[2J "\'' }, { reason: '\x1b]0;title\x07 \ufffd' }]);
  expect(JSON.stringify(tables)).not.toMatch(/hunter2|tok123/);
  expect(gunzipSync(readFileSync(firstSegment(study, 'pages.warc.gz'))).toString()).not.toContain('cookie456');
  const { stdout } = await prismata(['status', '--study', study.dir]);
  expect(stdout).toContain('\\u001b]0;title');
  expect(stdout).not.toContain('\x1b');
});
