// 95% intervals for a share whose counts come in clusters: pages of one site are not independent.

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
export function narrowestInterval(share: number, { parts, wholes }: Shares): Interval {
  const trials = isRare({ parts, wholes }) ? effectiveNumber(wholes) : sum(wholes);
  const { low, high } = trials ? wilson(share, trials) : { low: share, high: share };
  return { low: Math.min(low, share), high: Math.max(high, share) };
}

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
  let { low, high } = percentiles(
    bootstrapShares(after.parts, after.wholes, seed).map((share, at) => share - resampled[at]!),
  );
  // A cluster that a side lacks has no share there, and so has not moved.
  const moves = after.parts.map((part, at) => {
    const [oldSize, newSize] = [before.wholes[at]!, after.wholes[at]!];
    return Math.abs(part / newSize - before.parts[at]! / oldSize) * (oldSize + newSize) || 0;
  });
  if (effectiveNumber(moves) < FEW_CLUSTERS) {
    // A few clusters hold the change, so resampling cannot show its spread. Newcombe's interval is built from each
    // side's own bounds, which do not collapse.
    low = Math.min(low, difference - Math.hypot(now.share - now.low!, old.high! - old.share));
    high = Math.max(high, difference + Math.hypot(now.high! - now.share, old.share - old.low!));
  }
  return { ...shares, difference, low: Math.min(low, difference), high: Math.max(high, difference) };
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
