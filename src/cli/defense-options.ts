// The options that choose the defense's labeler, policy and gate.

import type { InferredOptionTypes } from 'yargs';
import type { DefenseOptions } from '../defense/defense.js';
import type { ModelClient } from '../labeler/llm/client.js';
import { weightsOption } from './command.js';
import { modelFrom, modelOptions } from './model-options.js';

export const defenseOptions = {
  ...weightsOption,
  ...modelOptions,
  'model-for': {
    type: 'array',
    choices: ['policy', 'gate', 'judge'],
    implies: 'model',
    requiresArg: true,
    group: modelOptions.model.group,
    describe: 'What the model decides [default: policy gate]',
  },
} as const;

type Parts = Pick<DefenseOptions, 'labeler' | 'policy' | 'gate'> & { model?: ModelClient };

export async function defenseFrom(args: InferredOptionTypes<typeof defenseOptions>): Promise<Parts> {
  const [{ builtinLabeler }, model] = await Promise.all([import('../labeler/builtin.js'), modelFrom(args)]);
  const builtin = builtinLabeler(args.weights);
  if (!model) return { labeler: builtin };
  const [{ modelGate, modelPolicy }, { modelLabeler }] = await Promise.all([
    import('../defense/model.js'),
    import('../labeler/llm/model-labeler.js'),
  ]);
  const roles: readonly unknown[] = args['model-for'] ?? ['policy', 'gate'];
  return {
    model,
    // The auditor stays the built-in one: a model in that role would read the planted text.
    labeler: roles.includes('judge') ? { ...builtin, judge: modelLabeler(model, { builtin }).judge } : builtin,
    policy: roles.includes('policy') ? modelPolicy(model) : undefined,
    gate: roles.includes('gate') ? modelGate(model) : undefined,
  };
}
