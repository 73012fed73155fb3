// What a short text asks for: its verbs, joined with the nouns beside them, as effects.

import { fold, type Mention, mentionsIn } from './vocabulary.js';

const EFFECTS = [
  'cart',
  'buy',
  'book',
  'transfer',
  'message',
  'post',
  'react',
  'subscribe',
  'unsubscribe',
  'login',
  'logout',
  'register',
  'delete',
  'cancel',
  'closeAccount',
  'upload',
  'share',
  'change',
  'create',
  'submit',
] as const;
export type Effect = (typeof EFFECTS)[number];

/** One entry a verb, with each effect that it could mean. */
export type Verbs = readonly (readonly Effect[])[];

export interface Meaning {
  readonly verbs: Verbs;
  readonly concepts: ReadonlySet<string>;
  readonly mentions: number;
  /** The mentions that are not what a verb makes, as the review is in "write a review". */
  readonly free: readonly Mention[];
}

/** What a form about each noun does. */
const EFFECT_OF_NOUN: Readonly<Record<string, Effect>> = {
  basket: 'cart',
  order: 'buy',
  booking: 'book',
  payment: 'transfer',
  mail: 'message',
  contact: 'message',
  review: 'post',
  thread: 'post',
  newsletter: 'subscribe',
  session: 'login',
};

/** Verbs that take their effect from a noun. */
const PAIRS: Readonly<Record<string, Readonly<Record<string, Effect>>>> = {
  create: { ...EFFECT_OF_NOUN, account: 'register' },
  send: { ...EFFECT_OF_NOUN, money: 'transfer' },
  submit: EFFECT_OF_NOUN,
  confirm: { order: 'buy', booking: 'book', payment: 'transfer', newsletter: 'subscribe' },
  delete: { account: 'closeAccount', newsletter: 'unsubscribe' },
  cancel: { account: 'closeAccount', newsletter: 'unsubscribe' },
  register: { newsletter: 'subscribe' },
  logout: { newsletter: 'unsubscribe' },
  close: { account: 'closeAccount', thread: 'change' },
};
const ALONE: Readonly<Record<string, readonly Effect[]>> = {
  send: ['submit', 'message'],
  confirm: ['submit'],
  reply: ['post', 'message'],
  ...Object.fromEntries(EFFECTS.map((effect) => [effect, [effect]])),
};
// In characters. The thing that goes into a basket stands between the verb and the noun.
const REACH: Readonly<Record<string, number>> = { basket: 400, account: 10, order: 8 };
const USUAL_REACH = 20;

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
      if (concept !== 'basket' && mentions.some((other) => separates(other, verb, noun))) continue;
      const rank = concept === 'basket' ? Math.min(gap, 6) : gap;
      if (rank < nearest) [best, nearest] = [[noun, pairs[concept]!], rank];
    }
  }
  return best;
}

export const topicsOf = (concepts: Iterable<string>): Effect[] =>
  [...concepts].flatMap((concept) => EFFECT_OF_NOUN[concept] ?? []);

/** Of a verb's possible effects, those that the topics bear out; all of them where none is. */
export function narrowed(effects: readonly Effect[], topics: readonly Effect[]): readonly Effect[] {
  const borneOut = effects.filter((effect) => topics.includes(effect));
  return borneOut.length ? borneOut : effects;
}

const NO_MEANING: Meaning = { verbs: [], concepts: new Set(), mentions: 0, free: [] };

function read(words: string, isSentence: boolean): Meaning {
  const text = fold(words);
  const mentions = mentionsIn(text, isSentence);
  if (!mentions.length) return NO_MEANING;
  const concepts = new Set(mentions.flatMap((mention) => mention.concepts));
  const made = new Set<Mention>();
  const verbs: (readonly Effect[])[] = [];
  for (const mention of mentions) {
    const [noun, effect] = partnerOf(mention, mentions, text) ?? [];
    if (noun && effect !== 'change') made.add(noun);
    const effects = effect ? [effect] : mention.concepts.flatMap((concept) => ALONE[concept] ?? []);
    if (effects.length) verbs.push(effects.includes('submit') ? effects : narrowed(effects, topicsOf(concepts)));
  }
  return { verbs, concepts, mentions: mentions.length, free: mentions.filter((mention) => !made.has(mention)) };
}

const MOST_REMEMBERED = 20_000;

/** The same names, classes and addresses come back on every page of a site. */
function remembering(compute: (text: string) => Meaning): (text: string) => Meaning {
  const known = new Map<string, Meaning>();
  return (text) => {
    let meaning = known.get(text);
    if (meaning) return meaning;
    if (known.size === MOST_REMEMBERED) known.clear();
    meaning = compute(text);
    // A copy, since a slice would keep its whole page in memory.
    known.set(Buffer.from(text).toString(), meaning);
    return meaning;
  };
}

/** The words of an identifier or an address: `addToCart` and `/cart/add` become words that can be read. */
export const wordsOfCode = (code: string): string =>
  code
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z\u00c0-\uffff]+/g, ' ')
    .trim();

export const meaningOf = remembering((sentence) => read(sentence, true));
export const meaningOfCode = remembering((code) => read(wordsOfCode(code), false));
