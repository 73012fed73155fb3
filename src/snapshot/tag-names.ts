// Reads the name of a tag or an attribute in place. Few names are new, so few strings are made.

import { html as standard } from 'parse5';
import { codeAt } from '../base/text.js';

export interface Name {
  /** In lower case. */
  readonly text: string;
  readonly tagID: standard.TAG_ID;
  /** Seven bits a letter, so that these are the name itself where it is short. */
  readonly high: number;
  readonly low: number;
}

const NO_NAME: Name = { text: '', tagID: standard.TAG_ID.UNKNOWN, high: 0, low: 0 };
const SLOT_BITS = 11;
const names = new Array<Name>(2 ** SLOT_BITS).fill(NO_NAME);
const LONGEST_EXACT = 8;
const FOUR_LETTERS = 2 ** 28 - 1;

/** By ASCII code: the letter that it stands for in a name, or 0. */
const LETTERS = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  return /[\s/>=]/.test(char) ? 0 : char.toLowerCase().charCodeAt(0);
});

function letterAt(html: string, at: number): number {
  const code = codeAt(html, at);
  return code < 128 ? LETTERS[code]! : 0;
}

/** V8's own copy of a name. While all names are such copies, later code compares them by address. */
export const interned = (name: string): string => Object.keys({ __proto__: null, [name]: 0 })[0]!;

/** The name that starts here, as far as it is ASCII. */
export function nameAt(html: string, start: number): Name {
  let end = start;
  let high = 0;
  let low = 0;
  for (let letter = letterAt(html, end); letter; letter = letterAt(html, ++end)) {
    high = ((high << 7) | (low >> 21)) & FOUR_LETTERS;
    low = ((low << 7) | letter) & FOUR_LETTERS;
  }
  const slot = Math.imul(low + 31 * high + end - start, 0x9e3779b1) >>> (32 - SLOT_BITS);
  const known = names[slot]!;
  const { text } = known;
  let same = known.low === low && known.high === high && text.length === end - start;
  for (let at = text.length - LONGEST_EXACT - 1; same && at >= 0; at--)
    same = text.charCodeAt(at) === letterAt(html, start + at);
  if (same) return known;
  const own = interned(html.slice(start, end).toLowerCase());
  return (names[slot] = { text: own, tagID: standard.getTagID(own), high, low });
}
