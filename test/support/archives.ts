import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { importFiles } from '../../src/crawler/import/import-files.js';
import { readPage, Study, Views } from '../../src/store/index.js';
import { scratch } from './study.js';

export const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const lines = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('');

export function warcRecord(type, url, block, fields = {}) {
  const head = { 'WARC-Type': type, 'WARC-Target-URI': url, 'WARC-Date': '2026-01-01T00:00:00Z', ...fields };
  return joined(
    'WARC/1.0\r\n',
    lines({ ...head, 'Content-Length': Buffer.byteLength(block) }),
    '\r\n',
    block,
    '\r\n\r\n',
  );
}

export function warcResponse(url, body, { status = 200, http = {}, warc = {}, type = 'response' } = {}) {
  return warcRecord(
    type,
    url,
    joined(`HTTP/1.1 ${status} X\r\n`, lines({ 'Content-Type': 'text/html', ...http }), '\r\n', body),
    warc,
  );
}

/** A ZIP of stored members. */
export function zipOf(files) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
  const half = (value) => word(value).subarray(0, 2);
  let members = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [name, content] of Object.entries(files)) {
    const size = word(Buffer.byteLength(content));
    const facts = joined(half(20), Buffer.alloc(8), word(crc32(content)), size, size, half(name.length), half(0));
    directory = joined(directory, 'PK\x01\x02', half(20), facts, Buffer.alloc(10), word(members.length), name);
    members = joined(members, 'PK\x03\x04', facts, name, content);
  }
  const total = half(Object.keys(files).length);
  return joined(
    members,
    directory,
    'PK\x05\x06',
    word(0),
    total,
    total,
    word(directory.length),
    word(members.length),
    half(0),
  );
}

/** Writes `{ path: content }` into a new folder. */
export function folderOf(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A study's pages in key order, each `ok` one with its snapshot and text. */
export const pagesIn = (study) =>
  Views.with(Study.open(study), {}, async (views) => {
    const pages = await views.rows('FROM stored_pages ORDER BY page_key');
    for await (const stored of views.storedPages()) {
      const snapshot = readPage(stored);
      const text = snapshot.texts.map((node) => node.text).join('|');
      Object.assign(
        pages.find((page) => page.page_id === stored.page_id),
        { snapshot, text },
      );
    }
    return pages;
  });

export async function imported(files, options = {}) {
  const study = scratch();
  const result = await importFiles([folderOf(files)], study, options);
  return { ...result, pages: await pagesIn(study) };
}
