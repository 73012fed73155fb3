// One body as one gzip member of a WARC file, so that it can be read back by its byte range.

import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { gunzipSync, gzipSync } from 'node:zlib';
import { TREE_TYPE } from '../snapshot/tree-json.js';
import { headerOf } from './body.js';
import type { Body, Capture } from './capture.js';

const RESPONSE_TYPE = 'application/http; msgtype=response';
const BLANK_LINE = '\r\n\r\n';
// The body is stored without its transfer framing, and cookies are secrets.
const LEFT_OUT = new Set(['transfer-encoding', 'content-length', 'set-cookie']);

const oneLine = (text: string): string => text.replace(/[\r\n]+/g, ' ');

export function warcRecord(capture: Capture, body: Body, pageId: string): Uint8Array {
  const { status = 200 } = capture;
  const http = body.headers
    ? [
        `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`,
        ...body.headers.filter(([name]) => !LEFT_OUT.has(name)).map(([name, value]) => oneLine(`${name}: ${value}`)),
        `content-length: ${body.bytes.length}${BLANK_LINE}`,
      ].join('\r\n')
    : '';
  const warc = [
    'WARC/1.1',
    `WARC-Type: ${body.headers ? 'response' : 'resource'}`,
    `WARC-Record-ID: <urn:uuid:${randomUUID()}>`,
    `WARC-Date: ${capture.capturedAt}`,
    `WARC-Target-URI: ${oneLine(capture.finalUrl ?? capture.url ?? `urn:prismata:${pageId}`)}`,
    `Content-Type: ${body.headers ? RESPONSE_TYPE : body.format === 'tree' ? TREE_TYPE : 'text/html'}`,
    `Content-Length: ${Buffer.byteLength(http) + body.bytes.length}`,
  ].join('\r\n');
  const record = Buffer.concat([Buffer.from(warc + BLANK_LINE + http), body.bytes, Buffer.from(BLANK_LINE)]);
  // zlib answers with a slice of its buffer, and all of that buffer would cross threads and wait for the commit.
  return new Uint8Array(gzipSync(record, { level: headerOf(body, 'content-encoding') ? 0 : 3, chunkSize: 2 ** 16 }));
}

/** gzip's own checksum finds a damaged record. */
export function bodyOfRecord(member: Uint8Array): Body {
  const record = gunzipSync(member, { chunkSize: 2 ** 18 });
  const block = record.indexOf(BLANK_LINE) + BLANK_LINE.length;
  const type = /^Content-Type: (.*)$/m.exec(record.toString('utf8', 0, block))?.[1];
  const bytesFrom = (start: number) => record.subarray(start, -BLANK_LINE.length);
  if (type !== RESPONSE_TYPE) return { format: type === TREE_TYPE ? 'tree' : 'html', bytes: bytesFrom(block) };
  const headEnd = record.indexOf(BLANK_LINE, block);
  const [, ...lines] = record.toString('utf8', block, headEnd).split('\r\n');
  const headers = lines.map((line): [string, string] => [
    line.slice(0, line.indexOf(': ')),
    line.slice(line.indexOf(': ') + 2),
  ]);
  return { format: 'html', headers, bytes: bytesFrom(headEnd + BLANK_LINE.length) };
}
