// A page's bytes as text.

import { TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer';
import { type MediaType, mediaType, XHTML } from '../base/media-type.js';

const PIECE_BYTES = 16_384;
// A tag that many pieces share is copied once for each.
const MOST_PIECES = 64;

/**
 * Decodes as a browser does: byte order mark, then the header's charset, then a `<meta>`, then the default, which is
 * windows-1252 for a response and UTF-8 for a local file (one with no `type`). XHTML has its XML declaration in
 * place of a `<meta>`, and defaults to UTF-8.
 *
 * The text comes in pieces, cut before a tag. V8 maps fresh memory for each large string, and one curly quote would
 * double the size of it all.
 */
export function decodePieces(bytes: Uint8Array, type?: MediaType): string[] {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const isXml = type?.essence === XHTML;
  const charset = type?.charset;
  const decoder = new TextDecoder(
    getEncoding(isXml ? buffer.subarray(0, buffer.indexOf('>') + 1) : buffer, {
      transportLayerEncodingLabel: charset,
      // Browsers also honour a `<meta>` that comes late in the head. The sniffer reads on even when it knows.
      maxBytes: charset ? 1024 : 65_536,
      defaultEncoding: !type || isXml ? 'utf-8' : 'windows-1252',
    }),
  );
  const least = Math.max(PIECE_BYTES, Math.ceil(buffer.length / MOST_PIECES));
  const pieces: string[] = [];
  let start = 0;
  for (let end = buffer.indexOf('<s', least); end > 0; end = buffer.indexOf('<s', (start = end) + least))
    pieces.push(decoder.decode(buffer.subarray(start, end), { stream: true }));
  return [...pieces, decoder.decode(buffer.subarray(start))];
}

export const decodeHtml = (bytes: Uint8Array, contentType?: string): string =>
  decodePieces(bytes, contentType === undefined ? undefined : mediaType(contentType)).join('');
