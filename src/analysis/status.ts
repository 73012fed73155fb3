// Where a study stands: what became of its pages, and what is left to do.

import { count, percent, table } from '../base/format.js';
import { clip } from '../base/text.js';
import { redacted } from '../base/url.js';
import type { Mode } from '../snapshot/model.js';
import type { Outcome } from '../store/capture.js';
import { missingAdvice } from '../store/label-runs.js';
import type { Run } from '../store/study.js';
import type { Views } from '../store/views.js';
import { questionSql } from './sql-files.js';

interface Totals {
  pages: number;
  failed: number;
  duplicates: number;
  unlabelled: number;
  /** Pages of hosts that asked for a long wait. */
  deferred: number;
  /** Rendered pages that were still loading when they were captured. */
  unsettled: number;
}

export interface Status extends Totals {
  /** Pages by outcome, over both modes. */
  outcomes: Partial<Record<Outcome, number>>;
  by_mode: {
    mode: Mode;
    outcome: Outcome;
    pages: number;
    share: number;
    reason: string | null;
    example: string | null;
  }[];
  segments: number;
  /** Parts that `verify` has set aside. */
  damaged: number;
  /** The views show the first. */
  label_runs: string[];
  /** How to label the `unlabelled` pages. */
  to_label: string;
  runs: Run[];
}

export async function status(views: Views): Promise<Status> {
  const { study } = views;
  const by_mode = await views.rows<Status['by_mode'][number]>(questionSql('outcomes'));
  const outcomes: Status['outcomes'] = {};
  for (const { outcome, pages } of by_mode) outcomes[outcome] = (outcomes[outcome] ?? 0) + pages;
  const [totals] = await views.rows<Totals>(`
    SELECT count(*) AS pages, count(*) FILTER (outcome <> 'ok') AS failed, count(duplicate_of) AS duplicates,
      count(*) FILTER (outcome = 'ok' AND NOT labelled) AS unlabelled, count(details ->> 'deferred_until') AS deferred,
      count(details ->> 'unsettled') FILTER (outcome = 'ok') AS unsettled
    FROM pages`);
  const [segments, damaged] = [study.segments().length, study.list('damaged').length];
  const label_runs = await views.labelRuns();
  return redacted({
    ...totals!,
    outcomes,
    by_mode,
    segments,
    damaged,
    label_runs,
    to_label: missingAdvice(views),
    runs: study.runs(),
  });
}

export function statusText(status: Status): string {
  const rows = status.by_mode.map(({ mode, outcome, pages, share, reason, example }) => [
    ...[mode, outcome, count(pages), percent(share)],
    ...(reason ? [clip(reason, 60), clip(example ?? '', 50)] : []),
  ]);
  const notes: [number, string][] = [
    [status.duplicates, 'Duplicates, which count once'],
    [status.failed, 'Failed (to try again: `prismata crawl --retry-failed`)'],
    [status.deferred, "Deferred at their host's request (a later crawl takes them up)"],
    [status.unsettled, 'Captured before they settled, so late content may be missing (see `--wait`)'],
    [status.unlabelled, `Not labelled by ${status.label_runs[0] ?? 'anything'} (${status.to_label})`],
    [status.damaged, 'Damaged parts set aside in damaged/'],
  ];
  const last = status.runs.at(-1);
  return [
    `Pages: ${count(status.pages)}. Segments: ${count(status.segments)}. Label runs: ${status.label_runs.join(', ') || 'none'}.`,
    ...(last ? [`Last run: ${last.command}, started ${last.started_at}.`] : []),
    ...(rows.length ? ['', table(['mode', 'outcome', 'pages', 'share', 'commonest reason', 'example'], rows), ''] : []),
    ...notes.filter(([pages]) => pages).map(([pages, note]) => `${note}: ${count(pages)}.`),
  ]
    .join('\n')
    .trimEnd();
}
