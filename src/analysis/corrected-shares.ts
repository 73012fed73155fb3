// Corrects the shares for labeler error. Each count is the labeler's over all pages, plus its error on the annotated
// pages times their weights: prediction-powered inference, or in survey terms the difference estimator.
//
// Intervals give each site a random exponential weight (the Bayesian bootstrap), which covers both the choice of sites
// and the choice of annotated pages. Rare errors may all be missing from a sample, so, as in Fay and Feuer's interval
// for weighted counts, each limit also allows for one more erring page.

import { sum } from '../base/group.js';
import { seededRandom } from '../base/random.js';
import { type Estimate, narrowestInterval, percentiles } from './intervals.js';
import {
  COUNTS,
  type Counts,
  DENOMINATORS,
  type Figure,
  type FigureName,
  type Funnel,
  sharesOf,
} from './statistics.js';

const RESAMPLES = 1000;

interface CheckedPage {
  /** Its place among the clusters. */
  cluster: number;
  weight: number;
  labelled: Counts;
  annotated: Counts;
}

const error = ({ weight, labelled, annotated }: CheckedPage, name: keyof Counts) =>
  weight * (annotated[name] - labelled[name]);
const clamp = (value: number, most = 1) => Math.min(most, Math.max(0, value));

/** `clusters` holds the labeler's counts for each site, or group of sites. */
export function correctedFunnel(clusters: readonly Counts[], checked: readonly CheckedPage[], seed = 1): Funnel {
  const columns = COUNTS.map((name) => {
    const column = Float64Array.from(clusters, (cluster) => cluster[name]);
    for (const page of checked) column[page.cluster]! += error(page, name);
    return column;
  });
  const { totals, unseen } = resample(columns, seed);
  const counts = columns.map((column) => sum([...column]));
  const known = bestKnown(clusters, checked);

  function estimate(name: FigureName): Estimate {
    const of = DENOMINATORS[name];
    const [part, whole] = [COUNTS.indexOf(name), COUNTS.indexOf(of)];
    if (!(counts[whole]! > 0)) return { share: null, low: null, high: null };
    const share = clamp(counts[part]! / counts[whole]!);
    function limits(sign: number) {
      const cost = unseenCost(checked, (counts) => sign * (counts[name] - share * counts[of]));
      const shares = unseen.map((extra, at) => {
        const total = totals[whole]![at]!;
        // A resample that leaves no denominator allows any share.
        return clamp(total > 0 ? (totals[part]![at]! + sign * cost * extra) / total : sign);
      });
      return percentiles(shares);
    }
    // Annotating pages adds no sites, so the doubt that the choice of sites leaves in any share remains.
    const bound = narrowestInterval(share, sharesOf(known, name));
    return { share, low: Math.min(bound.low, limits(-1).low), high: Math.max(bound.high, limits(1).high) };
  }

  const count = (name: keyof Counts) => Math.max(0, counts[COUNTS.indexOf(name)]!);
  function figure(name: FigureName, within?: Figure): Figure {
    const of = count(DENOMINATORS[name]);
    const { share, low, high } = estimate(name);
    // A part cannot be more common than what it is a part of.
    const bounded = (value: number | null, most?: number | null) => value && Math.min(value, most ?? 1);
    return {
      count: clamp(count(name), within?.count ?? of),
      of,
      share: bounded(share, within?.share),
      low: bounded(low, within?.share),
      high: bounded(high, within?.high),
    };
  }
  const critical = figure('critical');
  const residual = figure('residual', critical);
  return {
    paths: count('paths'),
    critical,
    cued: figure('cued'),
    residual,
    residual_non_link: figure('residual_non_link', residual),
  };
}

/** Each cluster's own counts: the annotators' on the pages that they saw, and the labeler's on the rest. */
function bestKnown(clusters: readonly Counts[], checked: readonly CheckedPage[]): Counts[] {
  const known = clusters.map((cluster) => ({ ...cluster }));
  for (const { cluster, labelled, annotated } of checked) {
    for (const name of COUNTS) known[cluster]![name] += annotated[name] - labelled[name];
  }
  return known;
}

/**
 * How far one more erring page could push a count, where `push` is how far a page's counts do. It is the worst error
 * seen, or a typical page that pushes this way, missed whole where the sample is thinnest.
 */
function unseenCost(checked: readonly CheckedPage[], push: (counts: Counts) => number): number {
  const most = (amount: (page: CheckedPage) => number) =>
    checked.reduce((most, page) => Math.max(most, amount(page)), 1);
  const pushes = checked.map(({ annotated }) => push(annotated)).filter((amount) => amount > 0);
  const typical = Math.max(1, sum(pushes) / (pushes.length || 1));
  return Math.max(
    most(({ weight, annotated, labelled }) => (weight - 1) * Math.abs(push(annotated) - push(labelled))),
    most(({ weight }) => (weight - 1) * typical),
  );
}

/** Each column's total in each resample, and the weight there of the page that was not seen. */
function resample(columns: Float64Array[], seed: number) {
  const random = seededRandom(seed);
  const exponential = () => -Math.log(1 - random());
  const totals = columns.map(() => new Float64Array(RESAMPLES));
  const weights = new Float64Array(columns[0]!.length);
  for (let round = 0; round < RESAMPLES; round++) {
    for (let at = 0; at < weights.length; at++) weights[at] = exponential();
    columns.forEach((column, which) => {
      let total = 0;
      for (let at = 0; at < weights.length; at++) total += weights[at]! * column[at]!;
      totals[which]![round] = total;
    });
  }
  return { totals, unseen: new Float64Array(RESAMPLES).map(exponential) };
}
