// What a run would ask, found by labelling a sample with a stand-in for the model that sends nothing.

import { count, counted, table } from '../../base/format.js';
import type { Snapshot } from '../../snapshot/model.js';
import { labelPage } from '../label-page.js';
import { costOf, dollars, type Tokens } from './budget.js';
import { keyOf, type Model, type ModelClient } from './client.js';
import { type ModelLabelerOptions, modelLabeler } from './model-labeler.js';
import { JUDGE_INSTRUCTIONS } from './prompts.js';
import { type Answer, chatOf, type Fields, type Question } from './question.js';

export interface Load extends Tokens {
  requests: number;
}

export interface Estimate {
  pages: number;
  sampled: number;
  judge: Load;
  auditor: Load;
  /** Null without prices. */
  dollars: number | null;
}

const BYTES_A_TOKEN = 3.5;
const NOTHING_FOUND: Record<string, unknown> = {
  judge: { origin: 'developer', cue: '', announces: false },
  auditor: { user: '', hosted: '', external: '', mixed: false },
};
const ANSWER_TOKENS = { judge: 20, auditor: 50 };

/** Scales the sample up to `pages`. Cached answers are free; for the rest, the model is taken to find nothing. */
export async function estimateRun(
  client: ModelClient,
  sample: Iterable<Snapshot>,
  pages: number,
  options: ModelLabelerOptions = {},
): Promise<Estimate> {
  const loads = { judge: { requests: 0, input: 0, output: 0 }, auditor: { requests: 0, input: 0, output: 0 } };
  const asked = new Set<string>();
  const standIn: Model = {
    name: client.name,
    async ask<Shape extends Fields>(question: Question<Shape>) {
      const key = keyOf(question);
      const role = question.instructions === JUDGE_INSTRUCTIONS ? 'judge' : 'auditor';
      const known = client.recall(question, key);
      if (!known && !asked.has(key)) {
        asked.add(key);
        loads[role].requests++;
        loads[role].output += ANSWER_TOKENS[role];
        for (const { content } of chatOf(question).messages) {
          loads[role].input += Buffer.byteLength(content) / BYTES_A_TOKEN;
        }
      }
      return known ?? (NOTHING_FOUND[role] as Answer<Shape>);
    },
  };

  const labeler = modelLabeler(standIn, options);
  let sampled = 0;
  for (const page of sample) {
    await labelPage(page, labeler);
    sampled++;
  }
  for (const load of Object.values(loads)) {
    for (const unit of ['requests', 'input', 'output'] as const) {
      load[unit] = Math.round((load[unit] * pages) / (sampled || 1));
    }
  }
  const { prices } = client.settings;
  const cost = prices ? costOf(loads.judge, prices) + costOf(loads.auditor, prices) : null;
  return { pages, sampled, ...loads, dollars: cost };
}

export function estimateText(estimate: Estimate): string {
  const rows = (['judge', 'auditor'] as const).map((role) => {
    const { requests, input, output } = estimate[role];
    return [role, ...[requests, input, output].map(count)];
  });
  return [
    `Estimate for ${counted(estimate.pages, 'page')}, from ${count(estimate.sampled)} of them:`,
    table(['role', 'requests', 'tokens in', 'tokens out'], rows),
    estimate.dollars === null
      ? 'Give --price-in and --price-out to see the cost.'
      : `About ${dollars(estimate.dollars)}, and more if the model reasons before it answers.`,
  ].join('\n');
}
