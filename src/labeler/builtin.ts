// The default labeler: no key, no network.

import { memoized } from '../base/memo.js';
import { packageFile } from '../base/package.js';
import type { Labeler } from './labeler.js';
import { TreeAuditor } from './models/auditor.js';
import { TreeJudge } from './models/judge.js';
import { StructureReader } from './models/structure.js';
import { readWeights, type Weights } from './models/weights.js';

export interface BuiltinLabeler extends Labeler {
  readonly judge: TreeJudge;
  readonly auditor: TreeAuditor;
}

export function labelerOf({ vocabulary, judge, auditor }: Weights, name: string): BuiltinLabeler {
  const structure = new StructureReader(vocabulary);
  return {
    name,
    judge: new TreeJudge(structure, judge),
    auditor: new TreeAuditor(structure, vocabulary.words, auditor),
  };
}

const load = memoized((file) => {
  const weights = readWeights(file);
  return labelerOf(weights, `builtin-${weights.id}`);
});

/** `weights` is a file that `prismata train` wrote; the default is the one that ships. */
export const builtinLabeler = (weights = packageFile('data/weights.bin')): BuiltinLabeler => load(weights);
