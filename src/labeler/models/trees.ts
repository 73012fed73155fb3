// Gradient-boosted trees, as they are stored and run.

/** Complete binary trees in heap order: node n has children 2n+1 (value at most the threshold) and 2n+2. */
export interface Trees {
  readonly depth: number;
  readonly bias: number;
  readonly features: Uint16Array;
  readonly thresholds: Float32Array;
  readonly leaves: Float32Array;
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

// Most of a page is plainly the operator's, and the first trees already say so.
const SURE_AFTER_TREES = 24;
const SURE_LOG_ODDS = -4.5;

export function probability({ depth, bias, features, thresholds, leaves }: Trees, row: Float32Array): number {
  const splits = 2 ** depth - 1;
  let logOdds = bias;
  for (let tree = 0, start = 0; start < features.length; tree++, start += splits) {
    if (tree >= SURE_AFTER_TREES && logOdds < SURE_LOG_ODDS) break;
    let node = 0;
    while (node < splits) node = 2 * node + 1 + +(row[features[start + node]!]! > thresholds[start + node]!);
    logOdds += leaves[start + tree + node - splits]!;
  }
  return sigmoid(logOdds);
}
