// Splits the names in a step into words, and says which concepts they hold.

import { memoized } from '../../base/memo.js';
import type { CueKind } from '../labeler.js';
import type { Step } from '../lineage.js';
import { AD, ANNOUNCING, type Concepts, conceptsOfWord } from './concepts.js';

export interface Name {
  readonly text: string;
  readonly words: readonly string[];
  /** Hashes of its words, of their pairs and of the whole. */
  readonly tokens: readonly number[];
  readonly concepts: Concepts;
  /** Those of its last word, which is what the element is: `review-form` is a form. */
  readonly head: Concepts;
}

export const FNV_START = 0x811c9dc5;
export const fnv = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);
/** Thirty bits, which V8 keeps unboxed. */
export const asToken = (hash: number): number => hash >>> 2;

export function tokenOf(text: string): number {
  let hash = FNV_START;
  for (let at = 0; at < text.length; at++) hash = fnv(hash, text.charCodeAt(at));
  return asToken(hash);
}

const wordConcepts = memoized(conceptsOfWord, 50_000);
const WORD = /[A-Z]?[a-z\u00c0-\uffff]+|[A-Z]+(?![a-z])/g;
// Utility classes with variants or arbitrary values, such as `md:flex` and `w-[3px]`, say nothing of content.
const UTILITY = /[:[]/;

export const readName = memoized((text): Name => {
  const found = UTILITY.test(text) ? [] : (text.replace(/^data-/, '').match(WORD) ?? []);
  const words = found.filter((word) => word.length > 1).map((word) => word.toLowerCase());
  const tokens = words.length ? [tokenOf(`=${words.join('-')}`)] : [];
  // A hash such as `a0ad0f` is no ad.
  const hashed = /0ad|ad0[a-z]/i.test(text);
  // Such an attribute tells a script where to put ads: it sits on the article, not on a slot.
  const muted = /^data-(?!.*(=|sponsored|(slot|unit|client)(-?(id|path|name))?$))/.test(text) ? AD : 0;
  let concepts = 0;
  let head = 0;
  words.forEach((word, at) => {
    tokens.push(tokenOf(word));
    if (at) tokens.push(tokenOf(`${words[at - 1]} ${word}`));
    head = hashed && word.length < 4 ? 0 : wordConcepts(word) & ~muted;
    concepts |= head;
  });
  const isMuted = words.some((word) => wordConcepts(word) & muted);
  return { text, words, tokens: isMuted ? [] : tokens, concepts, head };
});

export const announces = (name: Name): boolean => (name.concepts & ANNOUNCING) !== 0;

export function forEachName(step: Step, visit: (name: Name, kind: CueKind) => void): void {
  const each = (list: string, kind: CueKind) => {
    if (list) for (const text of list.split(' ')) visit(readName(text), kind);
  };
  if (step.tag.includes('-')) each(step.tag, 'tag');
  each(step.class, 'class');
  each(step.id, 'id');
  each(step.microdata, 'microdata');
  each(step.role, 'role');
  each(step.hooks, 'attribute');
}
