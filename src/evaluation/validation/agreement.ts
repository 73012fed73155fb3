// Cohen's kappa over origins. As in the scores, text counts by its characters and every page weighs the same.

import { bootstrapShares, percentiles } from '../../analysis/intervals.js';
import type { Agreement } from '../../analysis/validation-result.js';
import { ORIGINS, type Origin } from '../../annotations/origin.js';
import type { Confusion } from '../../annotations/score.js';
import { groupBy, sum } from '../../base/group.js';
import { siteSums } from './over-sites.js';

/** What two parties said of one page. */
export interface Comparison extends Pick<Agreement, 'between' | 'role'> {
  site: string;
  confusion: Confusion;
}

// Resampling fewer sites cannot show the spread.
const FEWEST_SITES = 10;

const named = (confusion: Confusion, origin: Origin) => sum(Object.values(confusion[origin]));
const answered = (confusion: Confusion, origin: Origin) => sum(ORIGINS.map((first) => confusion[first][origin]));
const characters = (confusion: Confusion) => sum(ORIGINS.map((origin) => named(confusion, origin)));

export function agreements(comparisons: readonly Comparison[]): Agreement[] {
  const overlapping = comparisons.filter(({ confusion }) => characters(confusion) > 0);
  return [...groupBy(overlapping, ({ between, role }) => JSON.stringify([between, role])).values()].map(agreement);
}

function agreement(pages: Comparison[]): Agreement {
  const units = pages.map((page) => ({ ...page, weight: 1 / characters(page.confusion) }));
  const all = siteSums(units, ({ confusion }) => characters(confusion));
  /** The share of all text, then the same in each resample of the sites. */
  function shares(amount: (confusion: Confusion) => number): number[] {
    const parts = siteSums(units, ({ confusion }) => amount(confusion));
    return [sum(parts) / sum(all), ...bootstrapShares(parts, all, 1)];
  }

  const observed = shares((confusion) => sum(ORIGINS.map((origin) => confusion[origin][origin])));
  const margins = ORIGINS.map((origin) => ({
    first: shares((confusion) => named(confusion, origin)),
    second: shares((confusion) => answered(confusion, origin)),
  }));
  const [kappa = Number.NaN, ...resampled] = observed.map((agreed, at) => {
    const byChance = sum(margins.map(({ first, second }) => first[at]! * second[at]!));
    return (agreed - byChance) / (1 - byChance);
  });
  const spread = percentiles(Float64Array.from(resampled));
  const interval = all.length >= FEWEST_SITES && spread.low < spread.high ? spread : { low: null, high: null };
  const { between, role } = pages[0]!;
  return {
    between,
    role,
    pages: pages.length,
    observed: observed[0]!,
    kappa: { share: Number.isFinite(kappa) ? kappa : null, ...interval },
  };
}
