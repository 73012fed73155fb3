// `label --model`: the estimate, the run, and what became of it.

import { UserError } from '../base/errors.js';
import { count } from '../base/format.js';
import { builtinLabeler } from '../labeler/builtin.js';
import type { ModelClient } from '../labeler/llm/client.js';
import { estimateRun, estimateText } from '../labeler/llm/estimate.js';
import { modelLabeler } from '../labeler/llm/model-labeler.js';
import { ModelStopped } from '../labeler/llm/settings.js';
import { labelRun } from '../store/label-runs.js';
import { type LabelOptions, labelStudyWith, sampleUnlabelled } from '../store/label-study.js';
import type { Study } from '../store/study.js';
import { Views } from '../store/views.js';
import { printResult, say } from './command.js';
import { sayLabelRun } from './label-notice.js';
import { usageText } from './model-options.js';
import type { Progress } from './progress.js';

interface Choices {
  weights?: string;
  unsure?: boolean;
  partSize?: number;
  estimate?: boolean;
  format: string;
}

const SAMPLED_PAGES = 60;

export async function labelWithModel(
  study: Study,
  client: ModelClient,
  { weights, unsure, partSize, estimate: estimateOnly, format }: Choices,
  progress: Progress,
  running: LabelOptions,
): Promise<void> {
  const options = { unsure, partSize, builtin: builtinLabeler(weights) };
  const labeler = modelLabeler(client, options);
  const { total, sample } = await sampleUnlabelled(study, labeler.name, SAMPLED_PAGES);
  const estimate = await estimateRun(client, sample, total, options);
  if (estimateOnly) return printResult(format, estimate, estimateText);
  say(total ? estimateText(estimate) : 'Every page is already labelled.');

  const settings = { ...client.provenance, unsure, part_size: partSize, weights };
  // The judge asks one question of a page at a time, so pages fill the requests.
  await labelStudyWith(study, labeler, { ...running, settings, pagesAtOnce: client.concurrency })
    .catch((error) => {
      if (!(error instanceof ModelStopped && error.reason === 'cap')) throw error;
      throw new UserError(`${error.message} Every answer is kept: run the command again to go on.`, { cause: error });
    })
    .finally(async () => {
      progress.finish();
      if (total) say(usageText(client));
      await sayLabelRun(study);
    });

  const { degraded } = await Views.with(study, {}, (views) => labelRun(views, labeler.name));
  if (degraded) {
    throw new UserError(
      `The model left ${count(degraded)} of the pages unfinished, and no statistic counts those. Run the command again to mend them.`,
    );
  }
}
