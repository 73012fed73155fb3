// Words become hashes (FNV-1a) as they are read, so that reading a page makes few strings.

import { codeAt } from '../../base/text.js';

export const NO_LETTERS = 0x811c9dc5 | 0;

export const withLetter = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

export function tokenOf(text: string): number {
  let hash = NO_LETTERS;
  for (let at = 0; at < text.length; at++) hash = withLetter(hash, codeAt(text, at));
  return hash;
}

const LONGEST_READ = 240;

/** The tokens that `readWords` found last. */
export const WORDS = new Int32Array(LONGEST_READ);

/** Reads the words at the start of a text and says how many. Each ideograph, `!`, `?` and apostrophe is a word. */
export function readWords(text: string): number {
  let count = 0;
  const end = Math.min(text.length, LONGEST_READ);
  let hash = NO_LETTERS;
  for (let at = 0; at <= end; at++) {
    const code = at < end ? codeAt(text, at) : 0;
    const lower = code | 0x20;
    if ((lower >= 0x61 && lower <= 0x7a) || (code >= 0xc0 && code < 0x2000)) {
      hash = withLetter(hash, code);
      continue;
    }
    if (hash !== NO_LETTERS) WORDS[count++] = hash;
    hash = NO_LETTERS;
    if (code >= 0x2000 || code === 0x21 || code === 0x3f || code === 0x27)
      WORDS[count++] = withLetter(NO_LETTERS, code);
  }
  return count;
}
