// Fits gradient-boosted trees for a yes-or-no question, on histograms of sparse, binned features.

import type { Random } from '../../base/random.js';
import { sigmoid, type Trees } from '../models/trees.js';

/** The features that are not zero. */
export interface SparseRow {
  readonly columns: Uint16Array;
  readonly values: Float32Array;
}

export interface Example {
  readonly row: SparseRow;
  readonly positive: boolean;
  readonly weight: number;
  /**
   * For a positive that shares its credit with those above it, as any one lock on a path is enough: how far back in
   * the list the next one up stands (0 for none), and the weight of what it holds itself.
   */
  readonly path?: { readonly up: number; readonly own: number };
}

export interface BoostingSettings {
  trees: number;
  depth: number;
  rate: number;
  /** 1 for features that may only raise the answer. */
  rising?: Uint8Array;
}

const BINS = 32;
const ROW_SHARE = 0.6;
const FEATURE_SHARE = 0.3;
// In units of the mean example's weight.
const LEAF_PENALTY = 20;
const LEAST_LEAF_CURVATURE = 2;

export function sparse(values: Float32Array, length: number): SparseRow {
  const columns: number[] = [];
  for (let column = 0; column < length; column++) if (values[column]) columns.push(column);
  return { columns: Uint16Array.from(columns), values: Float32Array.from(columns, (column) => values[column]!) };
}

/** Each feature's thresholds: quantiles of its values, with zero in a bin of its own. */
function cutsOf(examples: readonly Example[]): number[][] {
  const seen: number[][] = [];
  const stride = Math.ceil(examples.length / 40_000);
  for (let at = 0; at < examples.length; at += stride) {
    const { columns, values } = examples[at]!.row;
    for (let entry = 0; entry < columns.length; entry++) (seen[columns[entry]!] ??= []).push(values[entry]!);
  }
  return Array.from(seen, (values = []) => {
    const sorted = Float32Array.from(values).sort();
    const quantiles = Array.from(
      { length: BINS - 3 },
      (_, step) => sorted[Math.floor(((step + 1) * sorted.length) / (BINS - 2))] ?? 0,
    );
    return [...new Set([0, sorted[0]! < 0 ? Math.fround(-1e-9) : 0, ...quantiles])].sort((a, b) => a - b);
  });
}

function binOf(cuts: readonly number[], value: number): number {
  let bin = 0;
  while (bin < cuts.length && value > cuts[bin]!) bin++;
  return bin;
}

/** Returns a function that deals each weight out along its path, in proportion to the present probabilities. */
function creditSharer(examples: readonly Example[], weights: Float32Array): (logOdds: Float32Array) => void {
  const onPaths = examples.flatMap(({ path }, at) => (path ? [{ at, above: at - path.up, own: weights[at]! }] : []));
  const pathSums = new Float64Array(examples.length);
  const credits = new Float64Array(examples.length);
  return (logOdds) => {
    for (const { at, above, own } of onPaths) {
      weights[at] = sigmoid(logOdds[at]!);
      pathSums[at] = weights[at]! + (above === at ? 0 : pathSums[above]!);
      credits[at] = own / pathSums[at]!;
    }
    for (const { at, above } of onPaths.toReversed()) {
      if (above !== at) credits[above]! += credits[at]!;
      weights[at]! *= credits[at]!;
    }
  };
}

export function boost(
  examples: readonly Example[],
  { trees, depth, rate, rising }: BoostingSettings,
  random: Random,
): Trees {
  const count = examples.length;
  const cuts = cutsOf(examples);
  const zeroBins = cuts.map((feature) => binOf(feature, 0));
  // Each example twice: its cells of the histogram, for summing, and each feature's bins, for splitting.
  const starts = new Uint32Array(count + 1);
  const cells = new Uint16Array(examples.reduce((sum, { row }) => sum + row.columns.length, 0));
  const bins = zeroBins.map((zero) => new Uint8Array(count).fill(zero));
  examples.forEach(({ row }, at) => {
    let end = starts[at]!;
    row.columns.forEach((column, entry) => {
      if (column < cuts.length)
        cells[end++] = column * BINS + (bins[column]![at] = binOf(cuts[column]!, row.values[entry]!));
    });
    starts[at + 1] = end;
  });

  const total = examples.reduce((sum, { weight, path }) => sum + (path?.own ?? weight), 0);
  const weights = Float32Array.from(examples, ({ weight, path }) => ((path?.own ?? weight) * count) / total);
  const shareCredit = creditSharer(examples, weights);
  const targets = Uint8Array.from(examples, ({ positive }) => +positive);
  const positives = weights.reduce((sum, weight, at) => sum + weight * targets[at]!, 0);
  const bias = Math.log((positives + 0.5) / (count - positives + 1));
  const splits = 2 ** depth - 1;
  const features = new Uint16Array(trees * splits);
  const thresholds = new Float32Array(trees * splits).fill(Number.POSITIVE_INFINITY);
  const leaves = new Float32Array(trees * (splits + 1));
  const logOdds = new Float32Array(count).fill(bias);
  const slopes = new Float32Array(count);
  const curvatures = new Float32Array(count);

  /** Slope and curvature by cell; the last pair holds the totals. */
  function histogram(rows: Uint32Array): Float64Array {
    const sums = new Float64Array(2 * cuts.length * BINS + 2);
    for (const at of rows) {
      const slope = slopes[at]!;
      const curvature = curvatures[at]!;
      if (!curvature) continue;
      for (let entry = starts[at]!, end = starts[at + 1]!; entry < end; entry++) {
        const cell = 2 * cells[entry]!;
        sums[cell]! += slope;
        sums[cell + 1]! += curvature;
      }
      sums[sums.length - 2]! += slope;
      sums[sums.length - 1]! += curvature;
    }
    return sums;
  }

  function bestSplit(sums: Float64Array): { feature: number; bin: number } | undefined {
    const [slope, curvature] = [sums.at(-2)!, sums.at(-1)!];
    const worth = (g: number, h: number) => (g * g) / (h + LEAF_PENALTY);
    let best: { feature: number; bin: number } | undefined;
    let bestWorth = worth(slope, curvature) + 1e-3;
    cuts.forEach(({ length }, feature) => {
      if (random() > FEATURE_SHARE) return;
      const first = 2 * feature * BINS;
      let [zeroSlope, zeroCurvature, g, h] = [slope, curvature, 0, 0];
      for (let bin = 0; bin <= length; bin++) {
        zeroSlope -= sums[first + 2 * bin]!;
        zeroCurvature -= sums[first + 2 * bin + 1]!;
      }
      for (let bin = 0; bin < length; bin++) {
        g += sums[first + 2 * bin]! + (bin === zeroBins[feature] ? zeroSlope : 0);
        h += sums[first + 2 * bin + 1]! + (bin === zeroBins[feature] ? zeroCurvature : 0);
        const split = worth(g, h) + worth(slope - g, curvature - h);
        if (split <= bestWorth || Math.min(h, curvature - h) < LEAST_LEAF_CURVATURE) continue;
        if (rising?.[feature] && g / (h + LEAF_PENALTY) < (slope - g) / (curvature - h + LEAF_PENALTY)) continue;
        bestWorth = split;
        best = { feature, bin };
      }
    });
    return best;
  }

  function grow(tree: number, node: number, rows: Uint32Array, sums: Float64Array): void {
    const split = node < splits ? bestSplit(sums) : undefined;
    if (!split) {
      // An unused split sends everything left.
      while (node < splits) node = 2 * node + 1;
      const value = (leaves[tree * (splits + 1) + node - splits] =
        (-rate * sums.at(-2)!) / (sums.at(-1)! + LEAF_PENALTY));
      for (const at of rows) logOdds[at]! += value;
      return;
    }
    features[tree * splits + node] = split.feature;
    thresholds[tree * splits + node] = cuts[split.feature]![split.bin]!;
    const column = bins[split.feature]!;
    let middle = 0;
    for (let next = 0; next < rows.length; next++) {
      const at = rows[next]!;
      if (column[at]! > split.bin) continue;
      rows[next] = rows[middle]!;
      rows[middle++] = at;
    }
    const sides = [rows.subarray(0, middle), rows.subarray(middle)] as const;
    const smaller = middle < rows.length / 2 ? 0 : 1;
    const part = histogram(sides[smaller]);
    for (let cell = 0; cell < sums.length; cell++) sums[cell]! -= part[cell]!;
    for (const [which, side] of sides.entries())
      grow(tree, 2 * node + 1 + which, side, which === smaller ? part : sums);
  }

  for (let tree = 0; tree < trees; tree++) {
    shareCredit(logOdds);
    for (let at = 0; at < count; at++) {
      const predicted = sigmoid(logOdds[at]!);
      // Examples that are already right are drawn less often, and weigh more when drawn.
      const chance = ROW_SHARE * Math.min(1, 0.1 + 30 * Math.abs(predicted - targets[at]!));
      const weight = random() < chance ? weights[at]! / chance : 0;
      slopes[at] = weight * (predicted - targets[at]!);
      curvatures[at] = weight * predicted * (1 - predicted);
    }
    const rows = new Uint32Array(count).map((_, at) => at);
    grow(tree, 0, rows, histogram(rows));
  }
  return { depth, bias, features, thresholds, leaves };
}
