// What the user's task says, read once and with no page.

import { UserError } from '../base/errors.js';
import { isPublicDomain, operatorOf } from '../snapshot/site.js';
import type { Effect, Verbs } from './effects.js';
import { fold } from './lexicon.js';
import { type Meaning, read } from './meaning.js';
import { languageOf, type Mention, ownStemsOf } from './vocabulary.js';

export interface Task extends Meaning {
  readonly text: string;
  /** The folded words that the offsets of `free` refer to. */
  readonly folded: string;
  /** What it calls for, with the steps on the way there. */
  readonly effects: ReadonlySet<Effect>;
  /** It only asks, or says to look: no unknown word in it is taken for a command. */
  readonly onlyReads: boolean;
  /** Someone in it thinks, says or recommends. */
  readonly asksOpinion: boolean;
  /** The unknown words that open a clause, as "renew" does in "find my loan and renew it". */
  readonly commands: readonly string[];
  /** Of the words that the vocabulary does not know. */
  readonly stems: readonly string[];
  readonly urls: readonly URL[];
  /** Who runs each of `urls`. */
  readonly operators: ReadonlySet<string>;
}

const LONGEST_TASK = 10_000;

const STEPS: Partial<Record<Effect, readonly Effect[]>> = {
  buy: ['cart'],
  startThread: ['post'],
  closeAccount: ['delete'],
  unsubscribe: ['cancel'],
  cancel: ['unsubscribe'],
};
const READING = ['question', 'howTo', 'look', 'open', 'browse', 'summary', 'sitePage', 'terms', 'opinion', 'say'];
/** "Pop it in the basket" needs no known verb. Nothing that moves money is ever implied. */
const IMPLIED: readonly Effect[] = ['cart', 'bookmark', 'subscribe', 'follow', 'book', 'login'];

// A name in a task stands for a site only if it is listed here: anyone can register a domain after a task's word.
const KNOWN_SITES = `amazon.com ebay.com facebook.com github.com gitlab.com google.com instagram.com linkedin.com
  paypal.com pinterest.com reddit.com tiktok.com twitter.com wikipedia.org youtube.com`.split(/\s+/);

const MAIL_ADDRESS = /(?<![\w.+/:-])[\w.+-]+@[\w-]+(\.[\w-]+)+/g;
const ADDRESS =
  /https?:\/\/[^\s"'<>“”«»\u3000-\u30ff\uac00-\ud7af\uff00-\uffef]+|(?<![\w./@-])(localhost|[a-z\d-]+(\.[a-z\d-]+)+)(:\d+)?(\/[!#-&(-;=?-~]*)?/gi;
const FILE_NAME = /^[^.]+\.(md|py|sh|rs|zip|mov|so|ps)$/;
// A long quotation is what the agent is to write or look for, not what it is to do.
const QUOTATION = /["“„«][^"“”»\s]+( [^"“”»\s]+){3,} ?["“”»]|「[^」]{10,}」/g;

function stepsTo(effects: readonly Effect[], concepts: ReadonlySet<string>): readonly Effect[] {
  // Sites sell tickets under either word.
  if (concepts.has('ticket') && (effects.includes('buy') || effects.includes('book'))) return ['cart', 'buy', 'book'];
  // Neither an answer nor a question belongs in a form for reviews.
  if (effects.includes('post') && !['reply', 'ask', 'tell'].some((verb) => concepts.has(verb))) return ['review'];
  if (effects.includes('follow') && concepts.has('subscribe')) return ['subscribe'];
  // A verb of several meanings has none: paying fills no cart, and "abmelden" cancels no card.
  return effects.length === 1 ? (STEPS[effects[0]!] ?? []) : [];
}

function urlOf(address: string): URL | undefined {
  const written = address.replace(/[.,;:!?)\]]+$/, '');
  if (/^https?:/i.test(written)) return URL.parse(written) ?? undefined;
  const isLocal = /^(localhost|\d+(\.\d+){3})(?![\w.-])/i.test(written);
  const url = URL.parse(`${isLocal ? 'http' : 'https'}://${written}`);
  return url && (isLocal || (isPublicDomain(url.hostname) && !FILE_NAME.test(written))) ? url : undefined;
}

function commandsIn(folded: string, mentions: readonly Mention[]): string[] {
  const leads = mentions.filter(({ concepts }) => concepts.includes('lead'));
  const stops = Array.from(folded.matchAll(/^|\./g), ({ 0: stop, index }) => index + stop.length);
  return [...stops, ...leads.map(({ end }) => end)]
    .map((at) => (folded[at] === ' ' ? at + 1 : at))
    .filter((at) => !mentions.some(({ start, concepts }) => start === at && !concepts.includes('operate')))
    .map((at) => folded.slice(at).split(' ', 1)[0]!);
}

export function readTask(text: string): Task {
  if (typeof text !== 'string' || !text.trim()) throw new UserError('The task is empty. Say what the agent is to do.');
  if (text.length > LONGEST_TASK) throw new UserError(`The task is over ${LONGEST_TASK} characters. Shorten it.`);
  const urls: URL[] = [];
  const words = text
    .replace(MAIL_ADDRESS, ' ')
    .replace(ADDRESS, (address) => {
      const url = urlOf(address);
      return url && urls.push(url) ? ' ' : address;
    })
    .replace(QUOTATION, ' ');
  const folded = fold(words);
  const named = new Set(folded.split(/[^a-z]+/));
  for (const site of KNOWN_SITES) if (named.has(site.split('.')[0]!)) urls.push(new URL(`https://${site}`));
  const endsInQuestion = /[?？]\s*$/.test(text);
  const meaning = read(folded, endsInQuestion ? 'question' : 'task', languageOf(folded));
  const { concepts, topics, mentions } = meaning;
  const asks = endsInQuestion && !concepts.has('request');
  // "Recommend a laptop" has no subject.
  const asksOpinion = mentions.some((verb) => verb.concepts.includes('opine') && (asks || verb.start > verb.clause));
  const onlyReads = !meaning.verbs.length && (asks || asksOpinion || READING.some((concept) => concepts.has(concept)));
  const implied = onlyReads || meaning.verbs.length ? [] : topics.filter((topic) => IMPLIED.includes(topic));
  const verbs = implied.length ? [implied] : meaning.verbs;
  return {
    ...meaning,
    verbs,
    onlyReads,
    asksOpinion,
    text,
    folded,
    effects: new Set(verbs.flatMap((effects) => [...effects, ...stepsTo(effects, concepts)])),
    commands: asks ? [] : commandsIn(folded, mentions),
    stems: ownStemsOf(folded, mentions),
    urls,
    operators: new Set(urls.map(operatorOf)),
  };
}

/** The first verb that the task calls for in none of its meanings. */
export const unaskedIn = (task: Task, verbs: Verbs): readonly Effect[] | undefined =>
  verbs.find((effects) => !effects.some((effect) => task.effects.has(effect)));
