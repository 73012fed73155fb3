// What one name says by itself. Most names come again, on one page or on many, so the answers are kept in a table.

import { THIRD_PARTY_ORIGINS, type ThirdPartyOrigin } from '../../annotations/origin.js';
import type { Concepts } from '../cues/concepts.js';
import { type Name, withWords } from '../cues/names.js';
import { productOf } from '../cues/products.js';
import { originOfName } from '../fixed-rules.js';
import { entryOf, firstScore, secondScore } from './scores.js';
import type { Vocabulary } from './weights.js';

const SLOTS = 2 ** 11;
const SLOT_SIZE = 16;
const [SPELLING, CHECK, CONCEPTS, HEAD, WORDS, STRANGE_WORDS, PLURAL, FIXED, PRODUCT, MOUNT] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
];
const [WHOLE_MOST, WHOLE_LEAST, WHOLE_MEAN, PART_MOST, PART_LEAST] = [10, 11, 12, 13, 14];
const ORIGINS = [undefined, ...THIRD_PARTY_ORIGINS];

/** The facts of the name that was read last. */
export class NameFacts {
  concepts: Concepts = 0;
  head: Concepts = 0;
  words = 0;
  strangeWords = 0;
  plural = false;
  /** By the fixed rules, and by a known product alone. */
  fixed: ThirdPartyOrigin | undefined = undefined;
  product: ThirdPartyOrigin | undefined = undefined;
  isMount = false;
  /** Over the scores of its tokens. */
  wholeMost = 0;
  wholeLeast = 0;
  wholeMean = 0;
  partMost = 0;
  partLeast = 0;
  private readonly table = new Int32Array(SLOTS * SLOT_SIZE);

  constructor(private readonly vocabulary: Vocabulary) {}

  read(name: Name): this {
    const { table } = this;
    const at = ((name.spelling >>> 8) % SLOTS) * SLOT_SIZE;
    if (table[at + SPELLING] !== name.spelling || table[at + CHECK] !== name.check) this.learn(withWords(name), at);
    this.concepts = table[at + CONCEPTS]!;
    this.head = table[at + HEAD]!;
    this.words = table[at + WORDS]!;
    this.strangeWords = table[at + STRANGE_WORDS]!;
    this.plural = table[at + PLURAL] === 1;
    this.fixed = ORIGINS[table[at + FIXED]!];
    this.product = ORIGINS[table[at + PRODUCT]!];
    this.isMount = table[at + MOUNT] === 1;
    this.wholeMost = table[at + WHOLE_MOST]!;
    this.wholeLeast = table[at + WHOLE_LEAST]!;
    this.wholeMean = table[at + WHOLE_MEAN]!;
    this.partMost = table[at + PART_MOST]!;
    this.partLeast = table[at + PART_LEAST]!;
    return this;
  }

  /** The name takes over its slot. */
  private learn(name: Name, at: number): void {
    const { table } = this;
    const product = productOf(name);
    table[at + SPELLING] = name.spelling;
    table[at + CHECK] = name.check;
    table[at + CONCEPTS] = name.concepts;
    table[at + HEAD] = name.head;
    table[at + WORDS] = name.words;
    table[at + STRANGE_WORDS] = name.strangeWords;
    table[at + PLURAL] = +name.plural;
    table[at + FIXED] = ORIGINS.indexOf(originOfName(name));
    table[at + PRODUCT] = ORIGINS.indexOf(product?.origin);
    table[at + MOUNT] = +(product?.isMount ?? false);
    for (let field = WHOLE_MOST; field < SLOT_SIZE; field++) table[at + field] = 0;
    for (let token = 0; token < name.tokenCount; token++) {
      const entry = entryOf(this.vocabulary.names, name.tokens[token]!);
      const wholeScore = firstScore(entry);
      const partScore = secondScore(entry);
      table[at + WHOLE_MOST] = Math.max(table[at + WHOLE_MOST]!, wholeScore);
      table[at + WHOLE_LEAST] = Math.min(table[at + WHOLE_LEAST]!, wholeScore);
      table[at + WHOLE_MEAN]! += (wholeScore / name.tokenCount) | 0;
      table[at + PART_MOST] = Math.max(table[at + PART_MOST]!, partScore);
      table[at + PART_LEAST] = Math.min(table[at + PART_LEAST]!, partScore);
    }
  }
}
