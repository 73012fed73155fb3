// One WARC record as a capture: its HTTP message, its body without the framing, and whether all of it is there.

import { isHtmlType, mediaType, mediaTypeOf } from '../../base/media-type.js';
import { MAX_PAGE_BYTES } from '../../snapshot/model.js';
import { decodedBytes } from '../../store/body.js';
import type { Body, Capture } from '../../store/capture.js';
import { Head, isoDate, splitHead } from './message.js';
import type { WarcRecord } from './warc-records.js';

export interface ArchivedResponse {
  record: WarcRecord;
  status: number;
  head: Head;
  payload: Buffer;
}

/** Undefined for a record that holds no answer from the web. */
export function responseOf(record: WarcRecord): ArchivedResponse | undefined {
  const type = record.head.get('warc-type') ?? '';
  if (!/^https?:/i.test(record.url) || !/^(response|revisit|resource)$/.test(type)) return undefined;
  if (type === 'resource')
    return {
      record,
      status: 200,
      head: new Head(`content-type: ${record.head.get('content-type') ?? ''}`),
      payload: record.block,
    };
  const { head, rest } = splitHead(record.block) ?? { head: new Head(record.block.toString()), rest: Buffer.alloc(0) };
  const status = Number(/^HTTP\/\S+ +(\d{3})/.exec(head.firstLine)?.[1] ?? 200);
  // An interim answer, such as 103 Early Hints, stands before the real one.
  if (status < 200 && rest.toString('latin1', 0, 5) === 'HTTP/') return responseOf({ ...record, block: rest });
  return { record, status, head, payload: rest };
}

export function isHtml({ record, head, payload }: ArchivedResponse): boolean {
  const served = mediaTypeOf(head.fields);
  const type = served.essence ? served : mediaType(record.head.get('warc-identified-payload-type') ?? '');
  return type.essence
    ? isHtmlType(type)
    : /<(!doctype html|html|head|body)\b/i.test(payload.toString('latin1', 0, 1024));
}

export function captureOf(response: ArchivedResponse, source: string): Capture {
  const { record, status } = response;
  const capturedAt = isoDate(record.head.get('warc-date'));
  return { url: record.url, mode: 'static', source, capturedAt, status, ...contentOf(response) };
}

function contentOf(response: ArchivedResponse): Pick<Capture, 'outcome' | 'reason' | 'body'> {
  const { record, status, head, payload } = response;
  const truncated = (reason: string) => ({ outcome: 'truncated' as const, reason });
  if (status === 206) return truncated('The archive holds a byte range of the page.');
  if (status < 200 || status >= 300) return { outcome: 'http_error', reason: `HTTP ${status}` };
  if (record.oversized) return { outcome: 'too_large', reason: `The body is over ${MAX_PAGE_BYTES / 2 ** 20} MiB.` };
  if (record.cut) return truncated('The archive holds only part of the record.');
  if (!isHtml(response))
    return { outcome: 'not_html', reason: `The type is ${head.get('content-type') ?? 'unknown'}.` };
  const cause = record.head.get('warc-truncated');
  if (cause !== undefined) return truncated(`The archiver cut the body short (WARC-Truncated: ${cause}).`);
  if (record.head.get('warc-segment-number')) return truncated('The record is split into segments.');

  const chunked = /chunked/i.test(head.get('transfer-encoding') ?? '');
  const bytes = chunked ? withoutChunks(payload) : payload;
  if (!bytes) return truncated('The last chunk of the body is missing.');
  // A length that counted another encoding says nothing of these bytes.
  const recoded = chunked || head.fields.some(([name]) => /^x-.*-content-encoding$/.test(name));
  const body: Body = { format: 'html', bytes: new Uint8Array(bytes), headers: head.fields };
  if (wasDecoded(body)) body.headers = head.fields.filter(([name]) => name !== 'content-encoding');
  else if (!recoded && bytes.length < Number(head.get('content-length'))) {
    return truncated(`The body has ${bytes.length} of ${head.get('content-length')} bytes.`);
  }
  // Older Common Crawl files do not always mark a body that reached their cap.
  if (record.head.get('warc-identified-payload-type') && bytes.length === 2 ** 20) {
    return truncated('The body ends at the 1 MiB cap of Common Crawl.');
  }
  return { outcome: 'ok', body };
}

/** Some archivers decode a body and keep the header that names its encoding. */
function wasDecoded(body: Body): boolean {
  if (!body.headers?.some(([name]) => name === 'content-encoding')) return false;
  if (!/^(\ufeff|\s)*<[!?a-z]/i.test(new TextDecoder().decode(body.bytes.subarray(0, 1024)))) return false;
  // Brotli has no signature, so its bytes can look like markup.
  try {
    decodedBytes(body);
    return false;
  } catch {
    return true;
  }
}

/** Undefined where the chunks end early. A body that was joined already is returned as it is. */
function withoutChunks(payload: Buffer): Buffer | undefined {
  const chunks: Buffer[] = [];
  for (let at = 0; ; ) {
    const line = /^(?:\r?\n)?([\da-f]{1,8})[ \t]*(?:;.*)?\r?\n/i.exec(payload.toString('latin1', at, at + 256));
    if (!line) return at ? undefined : payload;
    const size = Number.parseInt(line[1]!, 16);
    if (!size) return Buffer.concat(chunks);
    at += line[0].length + size;
    chunks.push(payload.subarray(at - size, at));
  }
}
