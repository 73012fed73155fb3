// 95% intervals for a share whose counts come in clusters: pages of one site are not independent.
//
// A bootstrap alone is too narrow where a few large sites hold much of a count, since most samples lack some of them.
// So each interval also holds a Wilson interval on Korn and Graubard's effective sample size, which shrinks as fewer
// sites decide the spread. `bench/study-coverage.mjs` measures the result.

import { sum } from '../base/group.js';
import { seededRandom } from '../base/random.js';

export interface Interval {
  low: number;
  high: number;
}

/** All null when the denominator is zero. */
export interface Estimate {
  share: number | null;
  low: number | null;
  high: number | null;
}

/** `parts[i]` of `wholes[i]` are the counts of cluster i. */
export interface Shares {
  parts: readonly number[];
  wholes: readonly number[];
}

/** Two shares, after minus before, and its interval. Null where a denominator is zero. */
export type Difference = Record<'before' | 'after' | 'difference' | 'low' | 'high', number | null>;

const Z_95 = 1.959964;
const RESAMPLES = 1000;
// With fewer clusters than this on either side of a share, resampling cannot show its spread.
const FEW_CLUSTERS = 10;
// Clusters of one and the same share leave this little by rounding.
const NO_VARIANCE = 1e-24;

/** `parts[i]` of `wholes[i]` are the counts of cluster i. */
export function estimateShare(parts: readonly number[], wholes: readonly number[], seed = 1): Estimate {
  return estimateFrom({ parts, wholes }, bootstrapShares(parts, wholes, seed));
}

function estimateFrom({ parts, wholes }: Shares, resampledShares: Float64Array): Estimate {
  const whole = sum(wholes);
  if (!whole) return { share: null, low: null, high: null };
  const share = sum(parts) / whole;
  const resampled = percentiles(resampledShares);
  const bound = narrowestInterval(share, { parts, wholes });
  return { share, low: Math.min(resampled.low, bound.low), high: Math.max(resampled.high, bound.high) };
}

/** The least doubt that these clusters leave about a share. For rare counts, whole clusters are taken to move together. */
export function narrowestInterval(share: number, shares: Shares): Interval {
  return effectiveWilson(share, shares, isRare(shares) ? effectiveNumber(shares.wholes) : undefined);
}

function effectiveWilson(share: number, shares: Shares, mostTrials = sum(shares.wholes)): Interval {
  // Clusters can do no worse than to move as wholes.
  const trials = Math.min(mostTrials, Math.max(effectiveNumber(shares.wholes), effectiveTrials(shares)));
  const { low, high } = trials ? wilson(share, trials) : { low: share, high: share };
  return { low: Math.min(low, share), high: Math.max(high, share) };
}

/** Korn and Graubard's: the independent trials that would vary as much, fewer where that variance is itself unsure. */
function effectiveTrials(shares: Shares): number {
  const share = sum(shares.parts) / sum(shares.wholes);
  const squares = pulls(shares).map((pull) => pull ** 2);
  const variance = sum(squares);
  if (!(variance > NO_VARIANCE)) return Infinity;
  // Satterthwaite's: near 1 where one cluster makes the variance, however many there are.
  const degreesOfFreedom = effectiveNumber(squares);
  return ((share * (1 - share)) / variance) * (Z_95 / studentT95(degreesOfFreedom)) ** 2;
}

/** How far each cluster moves the share, to first order. Their squares add up to its variance. */
function pulls({ parts, wholes }: Shares): number[] {
  const whole = sum(wholes);
  const share = sum(parts) / whole;
  return parts.map((part, at) => (part - share * wholes[at]!) / whole);
}

// Fisher's series in 1 / degrees of freedom. The last term stands for all later ones, and makes it exact at 1.
const T_95_SERIES = [Z_95, 2.372271, 2.822499, 2.55585, 1.589534, 0.732898, 0.673189];

/** What takes the place of 1.96 in Student's distribution, for 1 or more degrees of freedom, whole or not. */
export const studentT95 = (degreesOfFreedom: number): number =>
  sum(T_95_SERIES.map((term, power) => term / degreesOfFreedom ** power));

/** Kish's: how many clusters of equal size would tell as much as these. */
const effectiveNumber = (sizes: readonly number[]): number =>
  sum(sizes) ** 2 / sum(sizes.map((size) => size ** 2)) || 0;

/** The shares of `whole` of columns that are each a part of the one before. No part's bound exceeds its container's. */
export function nestedShares<Whole extends string, Part extends string>(
  clusters: readonly Record<Whole | Part, number>[],
  whole: Whole,
  parts: readonly Part[],
): Record<Part, Estimate> {
  const column = (name: Whole | Part) => clusters.map((cluster) => cluster[name]);
  const wholes = column(whole);
  const denominators = resampledTotals(wholes, 1);
  let most = 1;
  const estimates = parts.map((part) => {
    const counts = column(part);
    const estimate = estimateFrom({ parts: counts, wholes }, divided(resampledTotals(counts, 1), denominators));
    if (estimate.high !== null) estimate.high = most = Math.min(most, estimate.high);
    return [part, estimate];
  });
  return Object.fromEntries(estimates);
}

function isRare({ parts, wholes }: Shares): boolean {
  const withSome = parts.filter((part) => part > 0).length;
  const withOthers = parts.filter((part, at) => part < wholes[at]!).length;
  return Math.min(withSome, withOthers) < FEW_CLUSTERS;
}

/** Cluster i is the same on both sides, with zeros on a side that lacks it. */
export function estimateDifference(before: Shares, after: Shares, seed = 1): Difference {
  const [old, now] = [estimateShare(before.parts, before.wholes, seed), estimateShare(after.parts, after.wholes, seed)];
  const shares = { before: old.share, after: now.share };
  if (old.share === null || now.share === null) return { ...shares, difference: null, low: null, high: null };
  const difference = now.share - old.share;
  const resampled = bootstrapShares(before.parts, before.wholes, seed);
  const paired = percentiles(
    bootstrapShares(after.parts, after.wholes, seed).map((share, at) => share - resampled[at]!),
  );
  // Newcombe's interval is built from each side's own bounds, so it keeps their skew. Where a few clusters hold the
  // change, others like them may be unseen: then pairing earns nothing, and rare counts keep their wide bounds.
  const widespread = effectiveNumber(moves(before, after)) >= FEW_CLUSTERS;
  const correlation = widespread ? correlationOf(pulls(before), pulls(after)) : 0;
  const from = widespread ? effectiveWilson(old.share, before) : old;
  const to = widespread ? effectiveWilson(now.share, after) : now;
  const [oldBelow, oldAbove] = [old.share - from.low!, from.high! - old.share];
  return {
    ...shares,
    difference,
    low: Math.min(paired.low, difference - combinedMargin(now.share - to.low!, oldBelow, oldAbove, correlation)),
    high: Math.max(paired.high, difference + combinedMargin(to.high! - now.share, oldAbove, oldBelow, correlation)),
  };
}

/** A margin of one share, with the other share's margins in the same and in the opposite direction. */
function combinedMargin(margin: number, same: number, opposite: number, correlation: number): number {
  // Newcombe takes the opposite one. But shares that move together err the same way, and their common skew cancels.
  const other = opposite + Math.max(0, correlation) * (same - opposite);
  return Math.sqrt((margin - other) ** 2 + 2 * (1 - correlation) * margin * other);
}

/** How much of the change each cluster holds. One that a side lacks has no share there, and so has not moved. */
function moves(before: Shares, after: Shares): number[] {
  return after.parts.map((part, at) => {
    const [oldSize, newSize] = [before.wholes[at]!, after.wholes[at]!];
    return Math.abs(part / newSize - before.parts[at]! / oldSize) * (oldSize + newSize) || 0;
  });
}

/** Of two lists that each add up to zero. */
function correlationOf(first: number[], second: number[]): number {
  const product = (a: number[], b: number[]) => sum(a.map((value, at) => value * b[at]!));
  return Math.min(1, product(first, second) / Math.sqrt(product(first, first) * product(second, second)) || 0);
}

/** The share in each resample of the clusters; NaN where its denominator is zero. One seed draws the same clusters. */
export function bootstrapShares(parts: readonly number[], wholes: readonly number[], seed: number): Float64Array {
  return divided(resampledTotals(parts, seed), resampledTotals(wholes, seed));
}

const divided = (parts: Float64Array, wholes: Float64Array) => parts.map((part, at) => part / wholes[at]!);

// A study's figures all resample the same clusters, so the latest draw is kept.
let latestDraw = { clusters: 0, seed: 0, times: new Uint8Array() };

/** For each cluster in turn, how often each resample holds it. */
function timesDrawn(clusters: number, seed: number): Uint8Array {
  if (latestDraw.clusters === clusters && latestDraw.seed === seed) return latestDraw.times;
  const random = seededRandom(seed);
  const times = new Uint8Array(clusters * RESAMPLES);
  for (let round = 0; round < RESAMPLES; round++) {
    for (let drawn = 0; drawn < clusters; drawn++) times[((random() * clusters) | 0) * RESAMPLES + round]!++;
  }
  latestDraw = { clusters, seed, times };
  return times;
}

function resampledTotals(counts: readonly number[], seed: number): Float64Array {
  const times = timesDrawn(counts.length, seed);
  const totals = new Float64Array(RESAMPLES);
  for (let at = 0; at < counts.length; at++) {
    // Most sites have none of a rare kind of path.
    if (counts[at]) addMultiple(totals, counts[at]!, times.subarray(at * RESAMPLES));
  }
  return totals;
}

function addMultiple(totals: Float64Array, factor: number, values: Uint8Array): void {
  for (let at = 0; at < totals.length; at++) totals[at]! += factor * values[at]!;
}

/** The middle 95% of the values that are numbers. */
export function percentiles(values: Float64Array): Interval {
  const sorted = values.filter(Number.isFinite).sort();
  const at = (quantile: number) => sorted[Math.round(quantile * (sorted.length - 1))]!;
  return { low: at(0.025), high: at(0.975) };
}

export function wilson(share: number, trials: number): Interval {
  const pull = Z_95 ** 2 / trials;
  const middle = (share + pull / 2) / (1 + pull);
  const half = (Z_95 * Math.sqrt((share * (1 - share) + pull / 4) / trials)) / (1 + pull);
  return { low: Math.max(0, middle - half), high: Math.min(1, middle + half) };
}
