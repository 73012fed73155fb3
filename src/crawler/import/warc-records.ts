// Splits a WARC stream into records. A record that is not whole says so, and reading goes on at the next one.

import { quoted } from '../../base/text.js';
import { MAX_PAGE_BYTES } from '../../snapshot/model.js';
import { ByteReader } from './byte-reader.js';
import { GZIP_MARK, gunzipMembers } from './gzip-members.js';
import { type Head, splitHead } from './message.js';

export interface WarcRecord {
  head: Head;
  /** As the archive gives it, less wget's angle brackets. */
  url: string;
  /** Only the start of it, where the record is oversized. */
  block: Buffer;
  oversized: boolean;
  /** The file holds less of the block than the record declares. */
  cut: boolean;
}

const WARC_MARK = Buffer.from('WARC/1.');
const HEAD_BYTES = [2 ** 10, 2 ** 13, 2 ** 17];
const MOST_BLOCK_BYTES = MAX_PAGE_BYTES + 2 ** 17;

export async function* warcRecords(
  stream: AsyncIterable<Buffer>,
  damaged: (what: string) => void,
): AsyncGenerator<WarcRecord> {
  const file = new ByteReader(stream);
  try {
    const packed = (await file.peek(3)).equals(GZIP_MARK);
    const input = packed ? new ByteReader(gunzipMembers(file, damaged)) : file;
    for (let number = 1; await passBlankLines(input); number++) {
      const head = await readHead(input);
      if (!head) {
        damaged(`record ${number} has no WARC header`);
        await input.pass(1);
        await input.seek(WARC_MARK);
        continue;
      }
      const url = (head.get('warc-target-uri') ?? '').replace(/^<(.*)>$/, '$1');
      const length = Number(head.get('content-length'));
      const oversized = length > MOST_BLOCK_BYTES;
      const block = await input.read(oversized ? HEAD_BYTES.at(-1)! : length);
      const cut = !(await input.pass(length - block.length)) || !(await atBoundary(input));
      if (cut) {
        damaged(`record ${number} (${quoted(url)}) is cut short or has a wrong length`);
        // It may have run into the records that follow.
        if (!oversized) input.putBack(block);
        await input.seek(WARC_MARK);
      }
      yield { head, url, block, oversized, cut };
    }
  } finally {
    await file.close();
  }
}

/** False at the end of the stream. */
async function passBlankLines(input: ByteReader): Promise<boolean> {
  for (let bytes = await input.some(64); bytes; bytes = await input.some(64)) {
    const at = bytes.findIndex((byte) => byte !== 13 && byte !== 10);
    if (at < 0) continue;
    input.putBack(bytes.subarray(at));
    return true;
  }
  return false;
}

/** Whether a record can end here: at a blank line before the next record, or before the end. */
async function atBoundary(input: ByteReader): Promise<boolean> {
  const next = (await input.peek(16)).toString('latin1');
  return /^[\r\n]*(WARC\/|$)/.test(next) || /^\r\n\r\n(W|$)/.test(next);
}

async function readHead(input: ByteReader): Promise<Head | undefined> {
  for (const size of HEAD_BYTES) {
    const bytes = await input.peek(size);
    if (bytes.toString('latin1', 0, 5) !== 'WARC/') return undefined;
    const message = splitHead(bytes);
    if (!message) continue;
    if (!/^\d+$/.test(message.head.get('content-length') ?? '')) return undefined;
    await input.pass(bytes.length - message.rest.length);
    return message.head;
  }
  return undefined;
}
