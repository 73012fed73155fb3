import { digest } from '../../base/digest.js';
import { builtinLabeler } from '../builtin.js';
import type { Labeler } from '../labeler.js';
import { modelAuditor } from './auditor.js';
import type { Model } from './client.js';
import { modelJudge } from './judge.js';
import { AUDITOR_INSTRUCTIONS, JUDGE_INSTRUCTIONS } from './prompts.js';
import { PART_SIZE } from './settings.js';

export interface ModelLabelerOptions {
  /** Asks the model only where the built-in labeler is unsure. */
  unsure?: boolean;
  /** The most bytes of outline in one request to the auditor. */
  partSize?: number;
  /** The default is the one that ships. */
  builtin?: Labeler;
}

/** Raise it with any change to what the model is shown, or to how its answers become labels. */
const METHOD_VERSION = 2;

export function modelLabeler(model: Model, options: ModelLabelerOptions = {}): Labeler {
  const { unsure = false, partSize = PART_SIZE, builtin = builtinLabeler() } = options;
  const method = digest(JUDGE_INSTRUCTIONS, AUDITOR_INSTRUCTIONS, builtin.name, `${METHOD_VERSION} ${partSize}`);
  return {
    name: `${unsure ? 'unsure' : 'llm'}-${model.name}-${method.slice(0, 6)}`,
    judge: modelJudge(model, builtin.judge, unsure),
    auditor: modelAuditor(model, partSize, unsure ? builtin.auditor : undefined),
  };
}
