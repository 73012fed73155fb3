// Splits the names in a step into words, and says which concepts they hold. This runs for nearly every element of
// every page, so it reads characters in place and reuses one record.

import { codeAt } from '../../base/text.js';
import type { CueKind } from '../labeler.js';
import type { Step } from '../lineage.js';
import { AD, ANNOUNCING, type Concepts, conceptSet, conceptsOfWord } from './concepts.js';
import { affirmedLength, anyWord } from './false-friends.js';
import { NO_LETTERS, withLetter } from './tokens.js';

/** One class name, id or the like. Valid only during the visit. */
export class Name {
  kind: CueKind = 'class';
  /** The hash of its exact text. */
  spelling = 0;
  /** A second hash, which also tells an attribute from a class of the same text. */
  check = 0;
  /** Hashes of its words, of their pairs and of the whole. */
  readonly tokens = new Int32Array(128);
  tokenCount = 0;
  words = 0;
  /** Those that no concept covers. */
  strangeWords = 0;
  concepts: Concepts = 0;
  /** Those of its last word, which is what the element is: `review-form` is a form. */
  head: Concepts = 0;
  plural = false;
  list = '';
  start = 0;
  end = 0;

  get text(): string {
    return this.list.slice(this.start, this.end);
  }

  get announces(): boolean {
    return (this.concepts & ANNOUNCING) !== 0;
  }
}

const name = new Name();

export const forEachName = (step: Step, visit: (name: Name) => void): void =>
  forEachSpelling(step, (found) => visit(withWords(found)));

/** The names that it visits have no words yet: see `withWords`. */
export function forEachSpelling(step: Step, visit: (name: Name) => void): void {
  if (step.tag.length > 2 && step.tag.includes('-')) readList(step.tag, 'tag', visit);
  if (step.class) readList(step.class, 'class', visit);
  if (step.id) readList(step.id, 'id', visit);
  if (step.microdata) readList(step.microdata, 'microdata', visit);
  if (step.role) readList(step.role, 'role', visit);
  if (step.hooks) readList(step.hooks, 'attribute', visit);
}

const isUpper = (code: number): boolean => code >= 0x41 && code <= 0x5a;
const isLower = (code: number): boolean => (code >= 0x61 && code <= 0x7a) || code >= 0xc0;
const [SPACE, ZERO, COLON, EQUALS, BRACKET, UNDERSCORE] = [0x20, 0x30, 0x3a, 0x3d, 0x5b, 0x5f];

const STYLE_TOOL = /(?:css|sc|jsx|svelte|emotion)-\w+(?: |$)/y;
// As in `adBox` and `msgRow`. Few random names take this shape.
const TWO_WORDS = /^(?:[Aa]d|[A-Za-z][a-z]{2,})(?:Ad|[A-Z][a-z]{2,})0?$/;
// Any other attribute about ads tells a script where to put them: it sits on the article, not on a slot.
const AD_SLOT_ATTRIBUTE = /=|sponsored|ad-?(slot|unit|client)(-?(id|path|name))?$/;

// Neither word of `user-notes` or `guestPhotos` is a cue by itself.
const [PERSON, VOICE] = [conceptSet('user'), conceptSet('voice')];
const CONTRIBUTION = new RegExp(
  `${anyWord('user member profile uploader guest visitor fan student customer')}[-_]*` +
    anyWord(
      'bio about description content text note notes tip tips photos lists stories recipes submission submissions',
    ),
);

// Drawn anew in each process, so that no page can spell two names with the same hashes.
const CHECK_FACTOR = (Math.random() * 2 ** 30) | 0x101;

function readList(list: string, kind: CueKind, visit: (name: Name) => void): void {
  const { length } = list;
  for (let start = 0, end = 0; start < length; start = end + 1) {
    let spelling = NO_LETTERS;
    let check = +(kind === 'attribute');
    for (end = start; end < length; end++) {
      const code = codeAt(list, end);
      if (code === SPACE) break;
      spelling = withLetter(spelling, code);
      check = (Math.imul(check ^ (check >>> 15), CHECK_FACTOR) + code) | 0;
    }
    name.kind = kind;
    name.spelling = spelling;
    name.check = check;
    name.list = list;
    name.start = start;
    name.end = end;
    visit(name);
  }
}

export function withWords({ list, start, end, kind }: Name): Name {
  let first = kind === 'attribute' && list.startsWith('data-', start) ? start + 'data-'.length : start;
  let numbers = 0;
  let separators = 0;
  let isUtility = false;
  for (let at = start; at < end; at++) {
    const code = codeAt(list, at);
    if (code === ZERO) numbers++;
    else if (code === EQUALS) first = at + 1;
    else if (code === COLON || code === BRACKET) isUtility = true;
    else if (code < 0x61 && !isUpper(code) && at > start) separators++;
  }
  // Utility variants (`md:flex`, `w-[3px]`) and generated names (`e0lia0i0`) say nothing of content.
  STYLE_TOOL.lastIndex = start;
  const isNoise = isUtility || (numbers > 1 && !separators) || (separators === 1 && STYLE_TOOL.test(list));
  // CSS modules append a hash: `Review_body__x0Kq0`.
  const hasHash =
    separators > 2 &&
    end - start > 7 &&
    codeAt(list, end - 6) === UNDERSCORE &&
    codeAt(list, end - 7) === UNDERSCORE &&
    isUpper(codeAt(list, first));
  readWords(list, first, isNoise ? first : hasHash ? end - 7 : end);
  // Nor do those of random capitals (`ezQaGx`).
  const hasShortWords = !separators && name.words > 1 && end - first < 3.4 * name.words + 1 && end - first < 9;
  if (hasShortWords && !TWO_WORDS.test(list.slice(first, end))) readWords(list, first, first);
  if (kind === 'attribute' && name.concepts & AD && !AD_SLOT_ATTRIBUTE.test(name.text)) readWords(list, first, first);
  if (name.concepts & PERSON && CONTRIBUTION.test(name.text)) name.concepts |= VOICE;
  const affirmed = name.announces ? start + affirmedLength(name.text) : end;
  if (affirmed < end) {
    const company = name.concepts & ~ANNOUNCING;
    readWords(list, first, affirmed);
    name.concepts |= company;
  }
  return name;
}

function startsHex(list: string, start: number, end: number): boolean {
  if (codeAt(list, end) !== ZERO) return false;
  const rest = list.slice(end, end + 12);
  const followsHex = /(?:0[a-f]+0?|[a-f]0[a-f]*)-(?:0-)?$/.test(list.slice(Math.max(0, start - 7), start));
  return /^0[a-f]+0/.test(rest) || (followsHex && /^[0a-f]*-[0a-f]+(?![a-z])/.test(rest));
}

function readWords(list: string, from: number, to: number): void {
  name.tokenCount = name.words = name.strangeWords = name.concepts = name.head = 0;
  let whole = 0;
  let previous = 0;
  for (let at = from; at < to; ) {
    const start = at;
    while (at < to && isUpper(codeAt(list, at))) at++;
    // In `HTMLComment` the last capital starts the next word.
    if (at - start > 1 && at < to && isLower(codeAt(list, at))) at--;
    else while (at < to && isLower(codeAt(list, at))) at++;
    const length = at - start;
    if (!length) at++;
    if (length < 2) continue;

    let token = NO_LETTERS;
    let check = length;
    for (let letter = start; letter < at; letter++) {
      const code = codeAt(list, letter) | 0x20;
      token = withLetter(token, code);
      check = (Math.imul(check, 131) + code) | 0;
    }
    // Short runs among digits are pieces of a hash: `a0ad0f` is no ad, and nor are `x-ad0e0` and `0af0-ad0-0c0`.
    const inHash = length < 4 && start > from && (codeAt(list, start - 1) === ZERO || startsHex(list, start, at));
    name.head = inHash ? 0 : rememberedConcepts(token, check, list, start, at);
    name.concepts |= name.head;
    name.plural = (codeAt(list, at - 1) | 0x20) === 0x73;
    if (!name.head && length > 3) name.strangeWords++;
    name.tokens[name.tokenCount++] = token;
    if (name.words++) name.tokens[name.tokenCount++] = withLetter(Math.imul(previous, 31), token);
    previous = token;
    whole = withLetter(whole + 1, token);
  }
  if (name.words) name.tokens[name.tokenCount++] = whole;
}

// A slot holds two independent hashes of a word, then its concepts. A new word takes over its slot.
const SLOTS = 2 ** 16;
const remembered = new Int32Array(3 * SLOTS);

function rememberedConcepts(token: number, check: number, list: string, start: number, end: number): Concepts {
  const slot = 3 * ((token >>> 8) % SLOTS);
  if (remembered[slot] !== token || remembered[slot + 1] !== check) {
    remembered[slot] = token;
    remembered[slot + 1] = check;
    remembered[slot + 2] = conceptsOfWord(list.slice(start, end).toLowerCase());
  }
  return remembered[slot + 2]!;
}
