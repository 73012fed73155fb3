// A yes-or-no model: one hidden layer of rectified units over sparse features.

import { MOST_FEATURES, type SparseRow } from './row.js';

export interface Network {
  /** A multiple of four. */
  readonly units: number;
  /** `units` weights a feature, then the units' biases. */
  readonly inner: Float32Array;
  /** One weight a unit, then the bias. */
  readonly outer: Float32Array;
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The units' sums in the latest call of `logOdds`, which training reads. */
export const activations = new Float64Array(256);

export function logOdds({ units, inner, outer }: Network, { columns, values, size }: SparseRow): number {
  let total = outer[units]!;
  // Four units at a time stay in registers.
  for (let unit = 0; unit < units; unit += 4) {
    const biases = MOST_FEATURES * units + unit;
    let a = inner[biases]!;
    let b = inner[biases + 1]!;
    let c = inner[biases + 2]!;
    let d = inner[biases + 3]!;
    for (let entry = 0; entry < size; entry++) {
      const value = values[entry]!;
      const at = columns[entry]! * units + unit;
      a += value * inner[at]!;
      b += value * inner[at + 1]!;
      c += value * inner[at + 2]!;
      d += value * inner[at + 3]!;
    }
    activations[unit] = a;
    activations[unit + 1] = b;
    activations[unit + 2] = c;
    activations[unit + 3] = d;
  }
  for (let unit = 0; unit < units; unit++) if (activations[unit]! > 0) total += activations[unit]! * outer[unit]!;
  return total;
}

export const probability = (network: Network, row: SparseRow): number => sigmoid(logOdds(network, row));
