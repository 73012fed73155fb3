// A yes-or-no model: one hidden layer of rectified units over sparse features.

import { MOST_FEATURES, type SparseRow } from './row.js';

export interface Network {
  /** A multiple of eight. */
  readonly units: number;
  /** `units` weights a feature, then the units' biases. */
  readonly inner: Float32Array;
  /** One weight a unit, then the bias. */
  readonly outer: Float32Array;
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** Adds a row to the units' sums, which stand in `sums` from `at` on. */
export function addRow(
  { units, inner }: Network,
  { columns, values, size }: SparseRow,
  sums: Float64Array,
  at: number,
): void {
  // Eight units at a time stay in registers.
  for (let unit = 0; unit < units; unit += 8, at += 8) {
    let a = sums[at]!;
    let b = sums[at + 1]!;
    let c = sums[at + 2]!;
    let d = sums[at + 3]!;
    let e = sums[at + 4]!;
    let f = sums[at + 5]!;
    let g = sums[at + 6]!;
    let h = sums[at + 7]!;
    for (let entry = 0; entry < size; entry++) {
      const value = values[entry]!;
      // The mask changes nothing, and spares V8 its checks for overflow.
      const first = (Math.imul(columns[entry]!, units) + unit) & 0xffffff;
      a += value * inner[first]!;
      b += value * inner[first + 1]!;
      c += value * inner[first + 2]!;
      d += value * inner[first + 3]!;
      e += value * inner[first + 4]!;
      f += value * inner[first + 5]!;
      g += value * inner[first + 6]!;
      h += value * inner[first + 7]!;
    }
    sums[at] = a;
    sums[at + 1] = b;
    sums[at + 2] = c;
    sums[at + 3] = d;
    sums[at + 4] = e;
    sums[at + 5] = f;
    sums[at + 6] = g;
    sums[at + 7] = h;
  }
}

/** The units' sums in the latest call of `logOdds`, which training reads. */
export const activations = new Float64Array(256);

/** Rows that begin alike can share that work: `begun` holds its sums from `at` on, and `row` the rest. */
export function logOdds(network: Network, row: SparseRow, begun?: Float64Array, at = 0): number {
  const { units, inner, outer } = network;
  for (let unit = 0; unit < units; unit++) activations[unit] = inner[MOST_FEATURES * units + unit]!;
  if (begun) for (let unit = 0; unit < units; unit++) activations[unit]! += begun[at + unit]!;
  addRow(network, row, activations, 0);
  let total = outer[units]!;
  // Half of x + |x| is the rectified x, with no branch.
  for (let unit = 0; unit < units; unit++)
    total += 0.5 * (activations[unit]! + Math.abs(activations[unit]!)) * outer[unit]!;
  return total;
}

export const probability = (network: Network, row: SparseRow): number => sigmoid(logOdds(network, row));
