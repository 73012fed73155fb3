// From a stored or fetched body to the page model.

import { brotliDecompressSync, inflateRawSync, unzipSync } from 'node:zlib';
import { mediaTypeOf } from '../base/media-type.js';
import type { PageIdentity } from '../snapshot/build.js';
import { parseBytes } from '../snapshot/html.js';
import { MAX_PAGE_BYTES, type Mode, PageLimitError, type Snapshot } from '../snapshot/model.js';
import { parseTreeJson } from '../snapshot/tree-json.js';
import type { Body } from './capture.js';

export const headerOf = (body: Pick<Body, 'headers'>, name: string): string | undefined =>
  body.headers?.findLast(([candidate]) => candidate === name)?.[1];

/** Undoes the content encoding. Decoded bytes are counted as they come, so a bomb stops at the limit. */
export function decodedBytes(body: Omit<Body, 'format'>): Uint8Array {
  const options = { maxOutputLength: MAX_PAGE_BYTES, chunkSize: 2 ** 18 };
  const encodings = (headerOf(body, 'content-encoding') ?? '').toLowerCase().split(/\s*,\s*/);
  try {
    return encodings.reduceRight((bytes, encoding) => {
      if (encoding === 'br') return brotliDecompressSync(bytes, options);
      // Some servers send deflate without its zlib header.
      if (encoding === 'deflate' && (bytes[0]! & 0x0f) !== 8) return inflateRawSync(bytes, options);
      if (/^(x-)?gzip$|^deflate$/.test(encoding)) return unzipSync(bytes, options);
      if (/^(zstd|compress|dcb|dcz)$/.test(encoding))
        throw new Error(`The content encoding ${encoding} is not supported.`);
      return bytes;
    }, body.bytes);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') throw error;
    throw new PageLimitError('too_large', `The body decodes to over ${MAX_PAGE_BYTES / 2 ** 20} MiB.`);
  }
}

export function snapshotOf(body: Body, identity: PageIdentity, mode: Mode, bytes = decodedBytes(body)): Snapshot {
  if (body.format === 'tree') return parseTreeJson(new TextDecoder().decode(bytes), identity, mode);
  return parseBytes(bytes, body.headers && mediaTypeOf(body.headers), identity);
}
