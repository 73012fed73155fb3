// The paper's statistics for a study, with intervals over sites.

import type { Mode } from '../snapshot/model.js';
import type { Views } from '../store/views.js';
import { type Estimate, estimateShare } from './intervals.js';
import { PAPER } from './paper.js';
import { sqlFile } from './sql-files.js';

export const READINGS = ['headline', 'self', 'region', 'node'] as const;
export type Reading = (typeof READINGS)[number];

/** Each figure, and the count that it is a share of. */
export const DENOMINATORS = {
  critical: 'paths',
  cued: 'critical',
  residual: 'paths',
  residual_non_link: 'paths',
} as const;
export type FigureName = keyof typeof DENOMINATORS;
export const FIGURES = Object.keys(DENOMINATORS) as FigureName[];

export interface Figure extends Estimate {
  count: number;
  /** The denominator. */
  of: number;
}

export type Funnel = { paths: number } & Record<FigureName, Figure>;
export type Counts = Record<'paths' | FigureName, number>;

/** The headline reading stands at the top level. */
export interface Statistics extends Funnel {
  sites: number;
  pages: number;
  mode: Mode;
  label_run: string | null;
  /** Pages that are not counted, by the reason. */
  left_out: Record<string, number>;
  readings: Record<Reading, Funnel>;
  paper: typeof PAPER;
}

/** `clusters` holds the counts of each site, or of each group of sites. */
export function funnelOf(clusters: readonly Counts[]): Funnel {
  const column = (name: keyof Counts) => clusters.map((cluster) => cluster[name]);
  const figures = FIGURES.map((name) => {
    const denominator = DENOMINATORS[name];
    return [
      name,
      {
        count: total(clusters, name),
        of: total(clusters, denominator),
        ...estimateShare(column(name), column(denominator)),
      },
    ];
  });
  return { paths: total(clusters, 'paths'), ...Object.fromEntries(figures) };
}

export async function statistics(views: Views): Promise<Statistics> {
  const groups = await views.rows<Counts & { reading: Reading; sites: number; pages: number }>(sqlFile('site-groups'));
  const fates = await views.rows<{ fate: string; pages: number }>(sqlFile('questions/coverage'));
  const readAs = (reading: Reading) => groups.filter((group) => group.reading === reading);
  const readings = Object.fromEntries(
    READINGS.map((reading) => [reading, funnelOf(readAs(reading))]),
  ) as Statistics['readings'];
  return {
    sites: total(readAs('headline'), 'sites'),
    pages: total(readAs('headline'), 'pages'),
    ...readings.headline,
    mode: views.mode,
    label_run: views.labelRun,
    left_out: Object.fromEntries(
      fates.filter(({ fate }) => fate !== 'counted').map(({ fate, pages }) => [fate, pages]),
    ),
    readings,
    paper: PAPER,
  };
}

function total<Name extends string>(rows: readonly Record<Name, number>[], name: Name): number {
  return rows.reduce((sum, row) => sum + row[name], 0);
}
