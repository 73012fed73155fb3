// The label runs that stand side by side in a study.

import { count, table } from '../base/format.js';
import { printable, shellWord } from '../base/text.js';
import { builtinLabeler } from '../labeler/builtin.js';
import type { Views } from './views.js';

export interface LabelRun {
  label_run: string;
  /** Wholly labelled `ok` pages. */
  pages: number;
  /** Pages whose labelling failed in part. No statistic counts them. */
  degraded: number;
  /** `ok` pages that it has not seen. */
  missing: number;
  model: string | null;
  last_used: string | null;
}

const COUNTS = `
  WITH ok AS (SELECT page_id FROM latest_captures WHERE outcome = 'ok'),
  labelled AS (
    SELECT bool_and(degraded) AS failed FROM raw_labellings JOIN ok USING (page_id) WHERE label_run = $run GROUP BY page_id
  )
  SELECT count(*) FILTER (NOT failed) AS pages, count(*) FILTER (failed) AS degraded,
    (SELECT count(*) FROM ok) - count(*) AS missing
  FROM labelled`;

export async function labelRun(views: Views, name: string): Promise<LabelRun> {
  const [counts] = await views.rows<Pick<LabelRun, 'pages' | 'degraded' | 'missing'>>(COUNTS, { run: name });
  const last = views.study.runs().findLast((run) => run.label_run === name);
  const model = (last?.settings.model as string | undefined) ?? null;
  return { label_run: name, ...counts!, model, last_used: last?.started_at ?? null };
}

/** How to label the pages that the views' label run lacks. A bare `label` may bring in another labeler, and then this says so. */
export function missingAdvice({ study, labelRun }: Views): string {
  const { model, weights } = study.runs().findLast((run) => run.label_run === labelRun)?.settings ?? {};
  if (!labelRun || labelRun === builtinLabeler().name) return 'run `prismata label`';
  if (model) return printable(`repeat your \`prismata label --model ${model} …\``);
  if (weights) return printable(`run \`prismata label --weights ${shellWord(String(weights))}\``);
  return "`prismata label` labels every page anew, with this version's labeler";
}

/** The views show the first unless another is asked for. */
export async function listLabelRuns(views: Views): Promise<LabelRun[]> {
  const runs: LabelRun[] = [];
  for (const name of await views.labelRuns()) runs.push(await labelRun(views, name));
  return runs;
}

export const labelRunsText = (runs: readonly LabelRun[]): string =>
  table(
    ['label run', 'pages', 'degraded', 'missing', 'model', 'last used'],
    runs.map((run, at) => [
      `${run.label_run}${at ? '' : ' (shown)'}`,
      ...[run.pages, run.degraded, run.missing].map(count),
      run.model ?? '',
      run.last_used?.slice(0, 16).replace('T', ' ') ?? '',
    ]),
  );
