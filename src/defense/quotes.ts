// Whether a text of the operator's repeats a third party's words, whole or cut short.

import { memoized } from '../base/memo.js';
import type { TextNode } from '../snapshot/model.js';
import { fold, UNSPACED } from './lexicon.js';

export interface Quote {
  /** The letters of one text. */
  readonly words: string;
  /** Its words and those that follow, with spaces: markup may split what a title has in one piece. */
  readonly run: string;
  readonly origins: number;
}

const LONGEST_QUOTE = 400;
const CUT_SHORT = /(…|\.\.\.)[\s"'”“’»」\])]*$/;
// In letters. Meeting the first twice is no accident, but a post may well begin with a name of that length.
const TELLING = 12;
const LONGER_THAN_A_NAME = 24;
const A_SENTENCE = 40;

const spaced = (text: string): string => fold(text.slice(0, 4 * LONGEST_QUOTE)).replace(/[ .]+/g, ' ');
export const wordsOf = (text: string): string => spaced(text).replaceAll(' ', '');

/** A character of a script without spaces counts as three letters. */
const weightOf = (words: string): number => words.length * (UNSPACED.test(words) ? 3 : 1);
export const isTelling = (words: string): boolean => weightOf(words) >= TELLING;
export const isLongerThanAName = (words: string): boolean => weightOf(words) >= LONGER_THAN_A_NAME;

export function quoteOf(text: string, origins: number, following = ''): Quote {
  const run = spaced(text.trim().slice(0, LONGEST_QUOTE));
  return { words: run.replaceAll(' ', ''), run: following ? `${run} ${spaced(following)}` : run, origins };
}

const startOf = memoized((text) => {
  const words = wordsOf(text);
  return words.replace(/^re/, '').slice(0, UNSPACED.test(words) ? TELLING / 3 : TELLING - 2);
});

/** The quotes that `phrases` could repeat. Folding every text whole would cost more than the rest of confinement. */
export function quotesFor(phrases: string[], texts: readonly TextNode[], origins: Uint8Array): Quote[] {
  const all = phrases.map(wordsOf).join(' ');
  return texts.flatMap(({ text, parent }, at) => {
    if (!all.includes(startOf(text.trimStart().slice(0, 2 * TELLING)))) return [];
    const following = texts.slice(at + 1, at + 8).map((next) => next.text.trim().slice(0, 2 * A_SENTENCE));
    return quoteOf(text, origins[parent.index]!, following.join(' '));
  });
}

/** How far a text follows the start of a quote. The template may put words of its own first, as in `Ana wrote: …`. */
function overlap(words: string, { run }: Quote) {
  const letters = run.replaceAll(' ', '');
  const start = words.indexOf(letters.slice(0, UNSPACED.test(letters.slice(0, TELLING / 3)) ? TELLING / 3 : TELLING));
  if (start < 0) return undefined;
  let [end, at] = [start, 0];
  for (; at < run.length && end < words.length; at++) {
    if (run[at] === words[end]) end++;
    else if (run[at] !== ' ') break;
  }
  const shared = words.slice(start, end);
  // "Kettle" is not "kettles" cut short.
  const inWord = /^(?!e?[sn]\b)\p{L}/u.test(run.slice(at, at + 3)) && !UNSPACED.test(shared);
  return { weight: weightOf(shared), last: end === words.length, inWord };
}

export function repeats(text: string, words: string, quote: Quote): boolean {
  if (!words) return false;
  if (words === quote.words || quote.words === `re${words}`) return true;
  // A quote as short as a name may be the site's or a product's, which the operator's own sentences hold too.
  const mayBeName = !isLongerThanAName(quote.words) && weightOf(words) - weightOf(quote.words) > A_SENTENCE;
  if (isTelling(quote.words) && words.includes(quote.words)) return !mayBeName;
  const shared = overlap(words, quote);
  if (!shared) return false;
  const isCut = shared.inWord || CUT_SHORT.test(text);
  return shared.weight >= (!shared.last ? A_SENTENCE : isCut ? TELLING : LONGER_THAN_A_NAME);
}

/** How many letters a text may have from a quote. They may as well be a name with which the quote begins. */
export function suspectLetters(words: string, quote: Quote): number {
  const shared = overlap(words, quote);
  return shared && shared.weight >= (shared.last ? TELLING : LONGER_THAN_A_NAME) ? shared.weight : 0;
}
