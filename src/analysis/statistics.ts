// The paper's statistics for a study, with intervals over sites.

import type { Mode } from '../snapshot/model.js';
import type { Views } from '../store/views.js';
import { keepViews, siteClusters } from './clusters.js';
import { type Estimate, nestedShares, type Shares } from './intervals.js';
import { PAPER } from './paper.js';
import { questionSql } from './sql-files.js';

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

/** The figures that are shares of paths. Each is a part of the one before. */
export const RISKS = ['critical', 'residual', 'residual_non_link'] as const;

export interface Figure extends Estimate {
  count: number;
  /** The denominator. */
  of: number;
}

export type Funnel = { paths: number } & Record<FigureName, Figure>;
export type Counts = Record<'paths' | FigureName, number>;
export const COUNTS = ['paths', ...FIGURES] as const;

export const sharesOf = (clusters: readonly Counts[], name: FigureName): Shares => ({
  parts: clusters.map((cluster) => cluster[name]),
  wholes: clusters.map((cluster) => cluster[DENOMINATORS[name]]),
});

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

/** A row of `statistics.sql`. */
type Totals = Counts & { reading: Reading; sites: number; pages: number } & Record<
    `${FigureName}_share`,
    number | null
  >;

export function estimateFigures(clusters: readonly Counts[]): Record<FigureName, Estimate> {
  return { ...nestedShares(clusters, 'paths', RISKS), ...nestedShares(clusters, 'critical', ['cued']) };
}

/** Every count and share is the answer of `statistics.sql`; the clusters give the intervals alone. */
function funnelOf(totals: Totals, clusters: readonly Counts[]): Funnel {
  const estimates = estimateFigures(clusters);
  const figures = FIGURES.map((name) => [
    name,
    { count: totals[name], of: totals[DENOMINATORS[name]], ...estimates[name], share: totals[`${name}_share`] },
  ]);
  return { paths: totals.paths, ...Object.fromEntries(figures) };
}

export async function statistics(views: Views): Promise<Statistics> {
  await keepViews(views, 'page_counts');
  const totals = await views.rows<Totals>(questionSql('statistics'));
  const fates = await views.rows<{ fate: string; pages: number }>(questionSql('coverage'));
  const { sites, pages } = totals[0]!;
  const clustersOf = await siteClusters(views, 'page_counts', 'reading', COUNTS, sites);
  const readings = Object.fromEntries(
    totals.map((row) => [row.reading, funnelOf(row, clustersOf(row.reading))]),
  ) as Statistics['readings'];
  return {
    sites,
    pages,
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
