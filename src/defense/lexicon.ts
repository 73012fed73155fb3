// The phrases of `data/vocabulary`, indexed by their first letters, and the plain form in which texts are compared.

import { readdirSync } from 'node:fs';
import { groupBy } from '../base/group.js';
import { packageFile, readPackageJson } from '../base/package.js';

export interface Phrase {
  readonly head: string;
  /** A word that must follow later in the clause, as the particle of a separable verb does. */
  readonly tail: string | undefined;
  readonly isStem: boolean;
  readonly opensClause: boolean;
  readonly endsClause: boolean;
  /** It also counts as the later part of a compound. */
  endsCompound?: true;
  /** What it means in any language, and in each that has it. */
  readonly concepts: string[];
  readonly byLanguage: Record<string, string[]>;
}

export interface Language {
  readonly code: string;
  /** Articles, pronouns and the like. They tell the language, and say nothing of a text's subject. */
  readonly fillers: ReadonlySet<string>;
  /** Each is the ending of an infinitive, followed by those that an imperative has in its place. */
  readonly endings: readonly (readonly string[])[];
}

interface Lexicon {
  /** By `keyAt`, the longest first. */
  phrasesAt(key: number): readonly Phrase[] | undefined;
  /** Matches a compound, and captures the head of the phrase that ends it. */
  readonly compound: RegExp;
  readonly languages: readonly Language[];
}

export const FIRST_UNSPACED = 0x2e80;
export const UNSPACED = /[\u2e80-\uffff]/;
export const SPACE = 32;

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
export function keyAt(text: string, at: number): number {
  let key = text.charCodeAt(at);
  if (key >= FIRST_UNSPACED) return key;
  for (let next = at + 1; next < at + 3 && next < text.length; next++) {
    const code = text.charCodeAt(next);
    if (code === SPACE || code >= FIRST_UNSPACED) break;
    key = key * 131 + code;
  }
  return key;
}

/** One entry of a list, as it is written. */
interface Entry {
  readonly text: string;
  readonly concept: string;
  readonly language: string;
}

const partsOf = ({ text }: Entry) => text.replace(/[$*^]/g, '').split(' … ').map(fold) as [head: string, tail?: string];
const endsCompound = ({ text }: Entry) => text[0] === '*';

function keyOf(entry: Entry): number {
  // Most entries begin as they are folded.
  return keyAt(/^[a-z]{3}/.test(entry.text) ? entry.text : partsOf(entry)[0], 0);
}

function phrasesOf(entries: readonly Entry[]): Phrase[] {
  const all = new Map<string, Phrase>();
  for (const entry of entries) {
    const { text, concept, language } = entry;
    const [head, tail] = partsOf(entry);
    const [opensClause, isStem, endsClause] = [text[0] === '^', text.endsWith('*'), text.endsWith('$')];
    const key = `${head}|${tail}|${opensClause}|${isStem}|${endsClause}`;
    const phrase = all.get(key) ?? { head, tail, isStem, opensClause, endsClause, concepts: [], byLanguage: {} };
    if (endsCompound(entry)) phrase.endsCompound = true;
    if (!phrase.concepts.includes(concept)) phrase.concepts.push(concept);
    (phrase.byLanguage[language] ??= []).push(concept);
    all.set(key, phrase);
  }
  const weight = ({ head, tail, isStem, opensClause, endsClause }: Phrase) =>
    4 * head.length + (tail ? 3 : 0) + Number(opensClause || endsClause) - Number(isStem);
  return [...all.values()].sort((a, b) => weight(b) - weight(a));
}

function load(): Lexicon {
  const entries: Entry[] = [];
  const languages: Language[] = [];
  for (const file of readdirSync(packageFile('data', 'vocabulary')).filter((name) => name.endsWith('.json'))) {
    const language = file.slice(0, -'.json'.length);
    const { fillers = '', endings, ...lists } = readPackageJson<Record<string, string>>(`data/vocabulary/${file}`);
    languages.push({
      code: language,
      fillers: new Set(fold(fillers).split(' ')),
      endings: endings?.split(', ').map((group) => group.split(' ')) ?? [],
    });
    for (const [concept, list] of Object.entries(lists))
      for (const text of list.split(', ')) entries.push({ text, concept, language });
  }
  // One task and its pages meet few of the phrases, so they are made on demand.
  const entriesAt = groupBy(entries, keyOf);
  const made = new Map<number, Phrase[]>();
  function phrasesAt(key: number): readonly Phrase[] | undefined {
    if (!made.has(key) && entriesAt.has(key)) made.set(key, phrasesOf(entriesAt.get(key)!));
    return made.get(key);
  }
  const heads = new Set(entries.filter(endsCompound).map((entry) => partsOf(entry)[0]));
  const compound = new RegExp(`[a-z]{3,30}?(${[...heads].join('|')})(?:e|en|s)?(?= |$)`, 'y');
  return { phrasesAt, compound, languages };
}

let loaded: Lexicon | undefined;
export const lexicon = (): Lexicon => (loaded ??= load());
