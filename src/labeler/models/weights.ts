// The trained models and their file.

import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { digest } from '../../base/digest.js';
import { messageOf, UserError } from '../../base/errors.js';
import { packageFile } from '../../base/package.js';
import { type Network, probability } from './network.js';
import type { SparseRow } from './row.js';
import type { Scores } from './scores.js';

/** Log-odds that a token goes with third-party content. */
export interface Vocabulary {
  /**
   * For a name, two: that an element with it holds nothing but third-party text (whole), and that a given character
   * below it is a third party's (part).
   */
  readonly names: Scores;
  /** For a word of text. */
  readonly words: Scores;
}

export interface Classifier {
  readonly untrusted: Network;
  /** Among the untrusted. */
  readonly external: Network;
  /** Among the untrusted that are not external. */
  readonly hosted: Network;
}

export interface Weights {
  readonly vocabulary: Vocabulary;
  readonly judge: Classifier;
  readonly auditor: Classifier;
}

export const originIfNoAd = ({ hosted }: Classifier, row: SparseRow): ThirdPartyOrigin =>
  probability(hosted, row) > 0.5 ? 'hosted' : 'user';

export const originOf = (classifier: Classifier, row: SparseRow): ThirdPartyOrigin =>
  probability(classifier.external, row) > 0.5 ? 'external' : originIfNoAd(classifier, row);

export const SHIPPED_WEIGHTS = packageFile('data/weights.bin');

// Labels change with these as they do with the weights, and so must the name of their run.
const CUE_LISTS = ['products', 'platforms'].map((list) => packageFile(`data/cues/${list}.json`));

/** Raise it with any change to features or rules: older weights then no longer fit, and label runs get a new name. */
const FEATURES_VERSION = 4;

// V8's format keeps typed arrays as they are, loads in milliseconds, and is backward compatible.
export const encodeWeights = (weights: Weights): Uint8Array => serialize({ version: FEATURES_VERSION, ...weights });

/** `file` is one that `prismata train` wrote; the default is the one that ships. The name is that of its label runs. */
export function readWeights(file = SHIPPED_WEIGHTS): Weights & { name: string } {
  try {
    const bytes = readFileSync(file);
    const { version, ...weights } = deserialize(bytes);
    if (version !== FEATURES_VERSION) throw new Error('they are for another version of Prismata');
    return { ...weights, name: `builtin-${digest(bytes, ...CUE_LISTS.map((list) => readFileSync(list))).slice(0, 8)}` };
  } catch (cause) {
    throw new UserError(`Cannot read the weights in ${file}: ${messageOf(cause)}. Make them with \`prismata train\`.`, {
      cause,
    });
  }
}
