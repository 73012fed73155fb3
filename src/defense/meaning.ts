// What a short text asks for: its verbs, joined with the nouns beside them, as effects.

import { memoized } from '../base/memo.js';
import { ALONE, EFFECT_OF_NOUN, type Effect, PAIRS, type Verbs } from './effects.js';
import { fold, type Language } from './lexicon.js';
import { isUnspaced, type Mention, mentionsIn, ownStemsOf } from './vocabulary.js';

export interface Meaning {
  readonly verbs: Verbs;
  readonly concepts: ReadonlySet<string>;
  readonly mentions: readonly Mention[];
  /** What a form with these nouns does. */
  readonly topics: readonly Effect[];
  /** The mentions that are not what a verb makes, as the review is in "write a review". */
  readonly free: readonly Mention[];
}

// In characters. The thing that goes into a basket stands between the verb and the noun.
const REACH: Readonly<Record<string, number>> = { basket: 400, wishlist: 400, money: 24, account: 10, order: 8 };
const USUAL_REACH = 20;
const isContainer = (concept: string) => concept === 'basket' || concept === 'wishlist';

/** The characters between two mentions. One of a script without spaces counts as three. */
export function distance(a: Mention, b: Mention, text: string): number {
  const between = text.slice(Math.min(a.end, b.end), Math.max(a.start, b.start));
  if (between.length > REACH.basket!) return between.length;
  return between.length + 2 * (between.match(/[\u2e80-\uffff]/g)?.length ?? 0) + (between.includes('.') ? 20 : 0);
}

/** In "write a summary of the reviews", it is no review that gets written. */
const separates = (other: Mention, a: Mention, b: Mention): boolean =>
  (other.start - a.start) * (other.start - b.start) < 0 &&
  other.concepts.some((concept) => concept in ALONE || concept === 'summary');

function partnerOf(verb: Mention, mentions: readonly Mention[], text: string): [Mention, Effect] | undefined {
  let best: [Mention, Effect] | undefined;
  let nearest = Number.POSITIVE_INFINITY;
  for (const pairs of verb.concepts.map((concept) => PAIRS[concept] ?? {})) {
    for (const noun of mentions) {
      const concept = noun === verb ? undefined : noun.concepts.find((name) => pairs[name]);
      const gap = concept ? distance(verb, noun, text) : 0;
      if (!concept || gap > (REACH[concept] ?? USUAL_REACH)) continue;
      if (!isContainer(concept) && mentions.some((other) => separates(other, verb, noun))) continue;
      // In "move it from the basket to the wish list", the later one is where it goes.
      const rank = isContainer(concept) ? Math.min(gap, 6) - noun.start / text.length : gap;
      if (rank < nearest) [best, nearest] = [[noun, pairs[concept]!], rank];
    }
  }
  return best;
}

export const includes = (verbs: Verbs, effect: Effect) => verbs.some((effects) => effects.includes(effect));
export const among = (wanted: readonly string[], ...meanings: Meaning[]): string[] =>
  wanted.filter((concept) => meanings.some(({ concepts }) => concepts.has(concept)));

/** Of a verb's possible effects, those that the topics bear out; all of them where none is. */
export function narrowed(effects: readonly Effect[], topics: readonly Effect[]): readonly Effect[] {
  const borneOut = effects.filter((effect) => topics.includes(effect));
  return borneOut.length ? borneOut : effects;
}

const SPEECH = new Set(['message', 'tell', 'reply', 'ask', 'post', 'comment', 'write', 'send']);
const isSpeech = ({ concepts }: Mention) => concepts.some((concept) => SPEECH.has(concept));

const follows = (a: Mention, b: Mention) => a.clause === b.clause && a.start > b.start;

const NO_MEANING: Meaning = { verbs: [], concepts: new Set(), mentions: [], topics: [], free: [] };

/** In "how much does it cost to send it?", "the transfer fee" and "reply that I will cancel", it is not to be done. */
function isOnlyTalkedOf(verb: Mention, mentions: readonly Mention[], made: ReadonlySet<Mention>): boolean {
  return mentions.some((other) => {
    const { concepts, clause, start } = other;
    if (concepts.includes('question')) return clause === verb.clause && !verb.concepts.includes('ask');
    if (concepts.includes('quote'))
      return follows(verb, other) && mentions.some((said) => said.start <= start && (isSpeech(said) || made.has(said)));
    return (
      concepts.includes('terms') && start >= verb.end && start <= verb.end + 1 && !verb.concepts.includes('change')
    );
  });
}

export function read(text: string, kind: 'code' | 'name' | 'task' | 'question', language?: Language): Meaning {
  const mentions = mentionsIn(text, kind !== 'code', language);
  if (!mentions.length) return NO_MEANING;
  const concepts = new Set(mentions.flatMap((mention) => mention.concepts));
  // An email address is no sign of a message.
  const nouns = mentions.flatMap((mention) => (mention.concepts.includes('emailAddress') ? [] : mention.concepts));
  const topics = [...new Set(nouns.flatMap((concept) => EFFECT_OF_NOUN[concept] ?? []))];
  const made = new Set<Mention>();
  const verbs: (readonly Effect[])[] = [];
  // Before a question mark, only a request or a verb that opens its clause is a command.
  const asksFrom = kind === 'question' && !concepts.has('request') ? text.lastIndexOf('.') : text.length;
  for (const mention of mentions) {
    const opensClause = mention.start === mention.clause && !isUnspaced(text, mention.start);
    if (made.has(mention) || (mention.start > asksFrom && !opensClause)) continue;
    if (mentions.some((other) => other.concepts.includes('howTo') && follows(mention, other))) continue;
    if ((kind === 'task' || kind === 'question') && isOnlyTalkedOf(mention, mentions, made)) continue;
    const [noun, effect] = partnerOf(mention, mentions, text) ?? [];
    // In "send support a message", both nouns belong to the verb.
    const twin =
      noun &&
      partnerOf(
        mention,
        mentions.filter((other) => other !== noun),
        text,
      );
    for (const part of effect === 'message' && twin?.[1] === effect ? [noun, twin[0]] : [noun]) {
      if (part && effect !== 'change' && !part.concepts.includes('seller') && !mention.concepts.includes('tell'))
        made.add(part);
    }
    const effects = effect ? [effect] : mention.concepts.flatMap((concept) => ALONE[concept] ?? []);
    // "Post in the forum" may well start a thread.
    const isSettled = effects.includes('submit') || (effects.includes('startThread') && !concepts.has('review'));
    if (effects.length) verbs.push(isSettled ? effects : narrowed(effects, topics));
  }
  return { verbs, concepts, mentions, topics, free: mentions.filter((mention) => !made.has(mention)) };
}

/** The words of an identifier or an address: `addToCart` and `/cart/add` become words that can be read. */
export const wordsOfCode = (code: string): string =>
  code
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z\u00c0-\uffff]+/g, ' ')
    .trim();

// The same names, classes and addresses come back on every page of a site.
export const meaningOf = memoized((sentence) => read(fold(sentence), 'name'));
export const meaningOfCode = memoized((code) => read(fold(wordsOfCode(code)), 'code'));
/** What a text says in words that the vocabulary does not know. */
export const ownStems = memoized((sentence) => ownStemsOf(fold(sentence), meaningOf(sentence).mentions));
