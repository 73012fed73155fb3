// Finds concepts in a task, a control's name or an address, in every language of `data/vocabulary` at once.

import { FIRST_UNSPACED, keyAt, type Language, lexicon, type Phrase, SPACE } from './lexicon.js';

/** A phrase that was found. An ambiguous one has several concepts. Offsets are in the folded text. */
export interface Mention {
  readonly concepts: readonly string[];
  readonly start: number;
  readonly end: number;
  /** The offset at which its clause starts. */
  readonly clause: number;
}

type Match = readonly [concepts: readonly string[], end: number];

const NO_PHRASES: readonly Phrase[] = [];
const NEGATION_REACH = 5;
const SHORTEST_INFLECTED = 5;
/** Another language's do not count: "comment on" is no French question in an English task. */
const GRAMMAR = new Set(['lead', 'not', 'notAfter', 'neutral', 'question', 'howTo', 'quote']);
/** A price or a recipe is still what a text is about. */
const STILL_A_SUBJECT = new Set(['result', 'document', 'work', 'bill', 'rating', 'coupon']);
export const isUnspaced = (text: string, at: number): boolean => text.charCodeAt(at) >= FIRST_UNSPACED;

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

/** The language that knows most words of a folded text in Latin letters, if one does. */
export function languageOf(text: string): Language | undefined {
  if (/[\u0400-\uffff]/.test(text)) return undefined;
  const { languages, phrasesAt } = lexicon();
  const words = [...text.matchAll(/\w+/g)];
  const knows = ({ code, fillers }: Language, word: string, at: number) =>
    fillers.has(word) ||
    phrasesAt(keyAt(text, at))?.some((phrase) => phrase.byLanguage[code] && endOf(phrase, text, at));
  // The first word, mostly the command, breaks a tie.
  const countIn = (language: Language) =>
    words.reduce((sum, { 0: word, index }) => sum + (knows(language, word, index) ? (index ? 1 : 1.5) : 0), 0);
  const [first, second] = languages
    .map((language) => ({ language, count: countIn(language) }))
    .sort((a, b) => b.count - a.count);
  return first!.count > second!.count ? first!.language : undefined;
}

function phraseAt(text: string, at: number, clause: number | undefined, language?: Language): Match | undefined {
  for (const phrase of lexicon().phrasesAt(keyAt(text, at)) ?? NO_PHRASES) {
    if ((phrase.opensClause && at !== clause) || (phrase.endsClause && clause === undefined)) continue;
    const end = endOf(phrase, text, at);
    if (!end) continue;
    if (!language) return [phrase.concepts, end];
    const own = phrase.byLanguage[language.code];
    if (own) return [own, end];
    // English counts anywhere, and other languages only as a command: a "vacation responder" is no Spanish reply.
    const borrowed = phrase.byLanguage.en ?? (at === clause ? phrase.concepts : []);
    const concepts = borrowed.filter((concept) => !GRAMMAR.has(concept));
    if (concepts.length && !language.fillers.has(phrase.head)) return [concepts, end];
  }
  return undefined;
}

/** "Cámbiame" and "atualiza" mean what their infinitives do. */
function imperativeAt(text: string, at: number, language?: Language): Match | undefined {
  const word = text.slice(at, indexOrEnd(text, ' ', at));
  if (!language || word.length < SHORTEST_INFLECTED) return undefined;
  for (const [infinitive, ...endings] of language.endings) {
    for (const ending of endings.filter((candidate) => word.endsWith(candidate))) {
      const match = phraseAt(word.slice(0, -ending.length) + infinitive, 0, 0, language);
      if (match) return [match[0], at + word.length];
    }
  }
  return undefined;
}

function compoundAt(text: string, at: number): Match | undefined {
  const { compound, phrasesAt } = lexicon();
  compound.lastIndex = at;
  const head = compound.exec(text)?.[1];
  if (!head) return undefined;
  const { concepts } = phrasesAt(keyAt(head, 0))!.find((phrase) => phrase.endsCompound && phrase.head === head)!;
  return [concepts, compound.lastIndex];
}

/**
 * The concepts that a folded text mentions and does not negate. The longest phrase at a place wins. In text that is
 * no sentence, such as an address, words that are verbs only at the edge of a clause are not taken as verbs.
 */
export function mentionsIn(text: string, isSentence: boolean, language?: Language): Mention[] {
  const mentions: Mention[] = [];
  let clause = 0;
  let negatedUntil = -1;
  for (let at = 0; at < text.length; at++) {
    const before = at ? text.charCodeAt(at - 1) : SPACE;
    if (before !== SPACE && before < FIRST_UNSPACED && !isUnspaced(text, at)) continue;
    if (text[at] === '.') [clause, negatedUntil] = [at + 2, -1];
    const match =
      phraseAt(text, at, isSentence ? clause : undefined, language) ??
      (at === clause ? imperativeAt(text, at, language) : undefined) ??
      (isSentence && language?.code !== 'en' ? compoundAt(text, at) : undefined);
    if (!match) continue;
    const [concepts, end] = match;
    if (concepts.includes('lead') || concepts.includes('request')) {
      // In "tell them that I want to leave", the quotation goes on.
      const last = mentions.at(-1);
      const isQuoted = last?.concepts.includes('quote') && at - last.end <= 1;
      mentions.push({ concepts, start: at, end, clause });
      if (!isQuoted) clause = text[end] === ' ' ? end + 1 : end;
    } else if (concepts.includes('not')) negatedUntil = end + NEGATION_REACH;
    else if (concepts.includes('notAfter')) {
      while (mentions.length && at - mentions.at(-1)!.end <= NEGATION_REACH) mentions.pop();
    } else if (at <= negatedUntil) {
      negatedUntil = concepts.includes('browse') || concepts.includes('look') ? end + NEGATION_REACH : -1;
    } else mentions.push({ concepts, start: at, end, clause });
    at = end - 1;
  }
  return mentions;
}

/** The beginnings of the words that are neither mentions nor fillers; character pairs in scripts that use no spaces. */
export function ownStemsOf(text: string, all: readonly Mention[]): string[] {
  const mentions = all.filter(
    ({ concepts }) => !concepts.includes('operate') && concepts.some((name) => !STILL_A_SUBJECT.has(name)),
  );
  const rest = [...mentions, undefined].map((next, at) => text.slice(mentions[at - 1]?.end, next?.start)).join(' ');
  const isFiller = (word: string) => lexicon().languages.some(({ fillers }) => fillers.has(word));
  return (rest.match(/[a-z\u00c0-\u04ff]{3,}|[\u30a1-\u9fff]{2,}|(?<![가-힣])[가-힣]{2}/g) ?? []).flatMap((word) => {
    if (isUnspaced(word, 0))
      return Array.from(word.slice(1), (_, at) => word.slice(at, at + 2)).filter((pair) => !isFiller(pair));
    // A long stem may stand inside a compound, a short one starts a word, and three letters are the whole word.
    return isFiller(word) ? [] : word.length > 5 ? word.slice(0, 5) : ` ${`${word} `.slice(0, 4)}`;
  });
}
