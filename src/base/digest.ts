import { createHash } from 'node:crypto';

/** A 64-bit name for content, in hexadecimal. */
export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 16);
}

export const sha256 = (bytes: Uint8Array | Uint8Array[]): string =>
  [bytes]
    .flat()
    .reduce((hash, block) => hash.update(block), createHash('sha256'))
    .digest('hex');
