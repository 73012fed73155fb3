// Says which labeler the figures come from, wherever the user may take it for another.

import { count } from '../base/format.js';
import { labelRun, missingAdvice } from '../store/label-runs.js';
import type { Study } from '../store/study.js';
import { Views } from '../store/views.js';
import { say } from './command.js';

/** For the end of a command that added pages or labels. A study that has known one labeler alone is not even opened. */
export async function sayLabelRun(study: Study): Promise<void> {
  if (new Set(study.runs().map((run) => run.label_run)).size < 2) return;
  await Views.with(study, {}, async (views) => {
    if (!views.labelRun) return;
    const { missing } = await labelRun(views, views.labelRun);
    say(`The views show label run ${views.labelRun}; \`prismata label --list\` names the others.`);
    if (missing) say(`Pages that it lacks, which no statistic counts: ${count(missing)} (${missingAdvice(views)}).`);
  });
}
