// Unpacks gzip one member at a time. A WARC has a member for each record, so damage costs only the records it touches;
// a gunzip stream would stop there, after passing on bytes that it had not yet checked.

import { crc32, createInflateRaw } from 'node:zlib';
import { messageOf } from '../../base/errors.js';
import { count } from '../../base/format.js';
import type { ByteReader } from './byte-reader.js';

export const GZIP_MARK = Buffer.from([0x1f, 0x8b, 8]);

// Above the largest page, so that a page is always checked before it is passed on.
const MOST_HELD_BYTES = 32 * 2 ** 20;
const CUT = 'unexpected end of file';

/** What a member has taken and given so far, kept until its checksum holds. */
interface Held {
  packed: Buffer[];
  unpacked: Buffer[];
}

export async function* gunzipMembers(input: ByteReader, damaged: (what: string) => void): AsyncGenerator<Buffer> {
  for (let more = true; more && (await input.peek(1)).length; ) {
    const start = input.position;
    const held: Held = { packed: [], unpacked: [] };
    try {
      yield* inflateMember(input, held);
    } catch (error) {
      if (error instanceof Error && 'syscall' in error) throw error;
      damaged(`the gzip data from byte ${count(start)} is damaged (${messageOf(error)})`);
      input.putBack(Buffer.concat(held.packed));
      await input.pass(1);
      more = await input.seek(GZIP_MARK);
      // What came before a clean cut is sound.
      if (more || messageOf(error) !== CUT) continue;
    }
    yield* held.unpacked;
  }
}

async function* inflateMember(input: ByteReader, held: Held): AsyncGenerator<Buffer> {
  held.packed.push(await input.read(headerLength(await input.peek(2 ** 12))));
  const inflate = createInflateRaw({ chunkSize: 2 ** 16 });
  let checksum = 0;
  let size = 0;
  let heldBytes = 0;
  let fail: (error: Error) => void;
  inflate.on('error', (error) => fail(error));
  inflate.on('data', (chunk: Buffer) => {
    checksum = crc32(chunk, checksum);
    size += chunk.length;
    heldBytes += chunk.length;
    held.unpacked.push(chunk);
  });
  try {
    for (let ended = false; !ended; ) {
      const chunk = await input.some(2 ** 16);
      if (!chunk) throw new Error(CUT);
      const before = inflate.bytesWritten;
      held.packed.push(chunk);
      await new Promise((resolve, reject) => {
        fail = reject;
        inflate.write(chunk, resolve);
      });
      while (inflate.read() !== null);
      const used = inflate.bytesWritten - before;
      held.packed.push(held.packed.pop()!.subarray(0, used));
      input.putBack(chunk.subarray(used));
      ended = used < chunk.length;
      if (heldBytes < MOST_HELD_BYTES) continue;
      yield* held.unpacked.splice(0);
      held.packed = [];
      heldBytes = 0;
    }
  } finally {
    inflate.destroy();
  }
  const trailer = await input.peek(8);
  if (trailer.length < 8) throw new Error(CUT);
  if (trailer.readUInt32LE() !== checksum || trailer.readUInt32LE(4) !== size % 2 ** 32)
    throw new Error('wrong checksum');
  await input.pass(8);
}

/** RFC 1952, section 2.3. */
function headerLength(start: Buffer): number {
  if (start.length < 12) throw new Error(CUT);
  if (!start.subarray(0, 3).equals(GZIP_MARK)) throw new Error('no gzip header');
  const flags = start[3]!;
  let length = flags & 4 ? 12 + start.readUInt16LE(10) : 10;
  for (const text of [8, 16]) if (flags & text) length = start.indexOf(0, length) + 1 || start.length;
  return flags & 2 ? length + 2 : length;
}
