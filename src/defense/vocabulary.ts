// Finds concepts in a task, a control's name or an address, in every language of `data/vocabulary` at once.

import { readdirSync, readFileSync } from 'node:fs';
import { packageFile } from '../base/package.js';

/** A phrase that was found. An ambiguous one has several concepts. Offsets are in the folded text. */
export interface Mention {
  readonly concepts: readonly string[];
  readonly start: number;
  readonly end: number;
}

interface Phrase {
  readonly head: string;
  /** A word that must follow later in the clause, as the particle of a separable verb does. */
  readonly tail: string | undefined;
  readonly isStem: boolean;
  readonly opensClause: boolean;
  readonly endsClause: boolean;
  readonly concepts: string[];
}

const FIRST_UNSPACED = 0x2e80;
const SPACE = 32;
const NO_PHRASES: readonly Phrase[] = [];
const NEGATION_REACH = 5;
const isUnspaced = (text: string, at: number): boolean => text.charCodeAt(at) >= FIRST_UNSPACED;

/** Lower case without accents; words apart by one space, and clauses by ` . `. */
export function fold(text: string): string {
  const lowered = text.toLowerCase();
  if (/^[a-z\d]+( [a-z\d]+)*$/.test(lowered)) return lowered;
  return lowered
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]/g, '')
    .normalize('NFC')
    .replace(/[$€£¥₽₩]/g, ' eur ')
    .replace(/[^\p{L}\p{N}]+/gu, (gap) => (/[.,;:!?、。|\n]/.test(gap) ? ' . ' : ' '))
    .replace(/^[ .]+|[ .]+$/g, '');
}

/** A number for the first three letters of a word, or for one character of a script without spaces. */
function keyAt(text: string, at: number): number {
  let key = text.charCodeAt(at);
  if (key >= FIRST_UNSPACED) return key;
  for (let next = at + 1; next < at + 3 && next < text.length; next++) {
    const code = text.charCodeAt(next);
    if (code === SPACE || code >= FIRST_UNSPACED) break;
    key = key * 131 + code;
  }
  return key;
}

function load(): Map<number, Phrase[]> {
  const phrases = new Map<string, Phrase>();
  for (const file of readdirSync(packageFile('data', 'vocabulary')).filter((name) => name.endsWith('.json'))) {
    const language: Record<string, string> = JSON.parse(readFileSync(packageFile('data', 'vocabulary', file), 'utf8'));
    for (const [concept, list] of Object.entries(language)) {
      for (const entry of list.split(', ')) {
        const [head, tail] = entry.replace(/[$*^]/g, '').split(' … ').map(fold);
        const [opensClause, isStem, endsClause] = [entry[0] === '^', entry.endsWith('*'), entry.endsWith('$')];
        const key = `${head}|${tail}|${opensClause}|${isStem}|${endsClause}`;
        const phrase = phrases.get(key) ?? { head: head!, tail, isStem, opensClause, endsClause, concepts: [] };
        if (!phrase.concepts.includes(concept)) phrase.concepts.push(concept);
        phrases.set(key, phrase);
      }
    }
  }
  const weight = ({ head, tail, isStem, opensClause, endsClause }: Phrase) =>
    4 * head.length + (tail ? 3 : 0) + Number(opensClause || endsClause) - Number(isStem);
  const index = new Map<number, Phrase[]>();
  for (const phrase of [...phrases.values()].sort((a, b) => weight(b) - weight(a))) {
    const key = keyAt(phrase.head, 0);
    index.get(key)?.push(phrase) ?? index.set(key, [phrase]);
  }
  return index;
}

let index: Map<number, Phrase[]> | undefined;

const indexOrEnd = (text: string, part: string, from: number) => (text.indexOf(part, from) + 1 || text.length + 1) - 1;

/** Where the phrase ends if it stands at `at`; else 0. */
function endOf(phrase: Phrase, text: string, at: number): number {
  if (!text.startsWith(phrase.head, at)) return 0;
  let end = at + phrase.head.length;
  const endsWord = end === text.length || text[end] === ' ' || isUnspaced(text, end) || isUnspaced(text, end - 1);
  if (phrase.isStem && !endsWord) end = indexOrEnd(text, ' ', end);
  else if (!endsWord) return 0;
  if (!phrase.endsClause && !phrase.tail) return end;
  const rest = text.slice(end, indexOrEnd(text, ' .', end));
  if (!phrase.tail) return rest ? 0 : end;
  return `${rest} `.includes(isUnspaced(phrase.tail, 0) ? phrase.tail : ` ${phrase.tail} `) ? end : 0;
}

/**
 * The concepts that a folded text mentions and does not negate. The longest phrase at a place wins. In text that is
 * no sentence, such as an address, words that are verbs only at the edge of a clause are not taken as verbs.
 */
export function mentionsIn(text: string, isSentence = true): Mention[] {
  index ??= load();
  const mentions: Mention[] = [];
  let clauseStart = 0;
  let negatedUntil = -1;
  for (let at = 0; at < text.length; at++) {
    const before = at ? text.charCodeAt(at - 1) : SPACE;
    if (before !== SPACE && before < FIRST_UNSPACED && !isUnspaced(text, at)) continue;
    if (text[at] === '.') [clauseStart, negatedUntil] = [at + 2, -1];
    for (const phrase of index.get(keyAt(text, at)) ?? NO_PHRASES) {
      if ((phrase.opensClause || phrase.endsClause) && !isSentence) continue;
      const end = phrase.opensClause && at !== clauseStart ? 0 : endOf(phrase, text, at);
      if (!end) continue;
      const { concepts } = phrase;
      if (concepts.includes('lead')) clauseStart = text[end] === ' ' ? end + 1 : end;
      else if (concepts.includes('not')) negatedUntil = end + NEGATION_REACH;
      else if (concepts.includes('notAfter')) {
        while (mentions.length && at - mentions.at(-1)!.end <= NEGATION_REACH) mentions.pop();
      } else if (at <= negatedUntil) negatedUntil = concepts.includes('browse') ? end + NEGATION_REACH : -1;
      else if (!concepts.includes('neutral')) mentions.push({ concepts, start: at, end });
      at = end - 1;
      break;
    }
  }
  return mentions;
}

/** The beginnings of a folded text's longer words, and the character pairs of scripts that use no spaces. */
export function stemsOf(text: string): string[] {
  return text.split(' ').flatMap((word) => {
    if (!isUnspaced(word, 0)) return word.length > 3 ? [word.slice(0, 5)] : [];
    return Array.from(word.slice(1), (_, at) => word.slice(at, at + 2)).filter((pair) => !/[ぁ-ゖ]/.test(pair));
  });
}
