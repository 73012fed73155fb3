// Scores with intervals over sites, from what each page adds to them.

import { type Estimate, estimateShare } from '../../analysis/intervals.js';
import type { Ratio } from '../../annotations/score.js';
import { groupBy } from '../../base/group.js';

export interface Unit {
  site: string;
  weight: number;
}

/** The weighted sum of `amount` for each site. */
export function siteSums<T extends Unit>(units: readonly T[], amount: (unit: T) => number): number[] {
  const sites = [...groupBy(units, ({ site }) => site).values()];
  return sites.map((site) => site.reduce((sum, unit) => sum + unit.weight * amount(unit), 0));
}

// `estimateShare` takes counts, and would read a share of one page as less than one trial.
const TRIALS_A_PAGE = 1e6;

export function estimateOverSites<T extends Unit>(
  units: readonly T[],
  ratioOf: (unit: T) => Ratio,
  trials = TRIALS_A_PAGE,
): Estimate {
  const rated = units.map((unit) => ({ site: unit.site, weight: unit.weight * trials, ratio: ratioOf(unit) }));
  const scored = rated.filter(({ ratio }) => ratio[1] > 0);
  return estimateShare(
    siteSums(scored, ({ ratio }) => ratio[0]),
    siteSums(scored, ({ ratio }) => ratio[1]),
  );
}
