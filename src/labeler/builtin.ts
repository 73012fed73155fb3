// The default labeler: no key, no network.

import { memoized } from '../base/memo.js';
import type { Labeler } from './labeler.js';
import { TrainedAuditor } from './models/auditor.js';
import { TrainedJudge } from './models/judge.js';
import { StructureReader } from './models/structure.js';
import { readWeights, SHIPPED_WEIGHTS, type Weights } from './models/weights.js';

export interface BuiltinLabeler extends Labeler {
  readonly judge: TrainedJudge;
  readonly auditor: TrainedAuditor;
}

export function labelerOf({ vocabulary, judge, auditor }: Weights, name: string): BuiltinLabeler {
  const structure = new StructureReader(vocabulary);
  return {
    name,
    judge: new TrainedJudge(structure, judge),
    auditor: new TrainedAuditor(structure, auditor),
  };
}

const load = memoized((file) => {
  const weights = readWeights(file);
  return labelerOf(weights, weights.name);
});

/** `weights` is a file that `prismata train` wrote; the default is the one that ships. */
export const builtinLabeler = (weights = SHIPPED_WEIGHTS): BuiltinLabeler => load(weights);
