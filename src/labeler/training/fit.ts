// Fits a network by stochastic gradient descent, with input dropout and averaged weights.

import type { Random } from '../../base/random.js';
import { activations, logOdds, type Network, probability, sigmoid } from '../models/network.js';
import { MOST_FEATURES, type SparseRow } from '../models/row.js';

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

export interface FitSettings {
  units: number;
  /** Examples drawn in each of the rounds. */
  draws: number;
  /** Added to the log-odds at the end: how much more a missed positive costs than a false one. */
  lean: number;
  dropout: number;
  decay: number;
}

const ROUNDS = 12;
const RATE = 0.015;
const GAIN_PER_LEVEL = 1.6;
const DRAWS_BETWEEN_UPKEEP = 500;

export function fitNetwork(examples: readonly Example[], settings: FitSettings, random: Random): Network {
  const { units, lean, dropout, decay } = settings;
  const draws = Math.min(settings.draws, 5 * examples.length);
  const scales = featureScales(examples);
  const blank = (): Network => ({
    units,
    inner: new Float32Array((MOST_FEATURES + 1) * units),
    outer: new Float32Array(units + 1),
  });
  const [network, average] = [blank(), blank()];
  const { inner, outer } = network;
  for (let at = 0; at < inner.length; at++) inner[at] = 0.2 * (random() - 0.5) * scales[Math.floor(at / units)]!;
  for (let unit = 0; unit < units; unit++) outer[unit] = 0.4 * (random() - 0.5);
  const kept = { columns: new Uint16Array(MOST_FEATURES), values: new Float32Array(MOST_FEATURES), size: 0 };

  function step({ row, positive }: Example, rate: number): void {
    kept.size = 0;
    for (let entry = 0; entry < row.size; entry++) {
      if (random() < dropout) continue;
      kept.columns[kept.size] = row.columns[entry]!;
      kept.values[kept.size++] = row.values[entry]! / (1 - dropout);
    }
    const error = sigmoid(logOdds(network, kept)) - +positive;
    if (Math.abs(error) < 0.002) return;
    outer[units]! -= rate * error;
    for (let unit = 0; unit < units; unit++) {
      if (activations[unit]! <= 0) continue;
      const change = rate * error * outer[unit]!;
      outer[unit]! -= rate * error * activations[unit]!;
      inner[MOST_FEATURES * units + unit]! -= change;
      for (let entry = 0; entry < kept.size; entry++) {
        const column = kept.columns[entry]!;
        inner[column * units + unit]! -= change * kept.values[entry]! * scales[column]! ** 2;
      }
    }
  }

  let averaged = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const draw = drawer(sharedWeights(examples, network), random);
    const rate = RATE * (1 - (0.7 * round) / ROUNDS);
    for (let drawn = 0; drawn < draws; drawn++) {
      step(examples[draw()]!, rate);
      if (drawn % DRAWS_BETWEEN_UPKEEP) continue;
      const shrink = 1 - rate * decay * DRAWS_BETWEEN_UPKEEP;
      const share = round < ROUNDS / 2 ? 0 : 1 / ++averaged;
      for (const layer of ['inner', 'outer'] as const) {
        const [weights, means] = [network[layer], average[layer]];
        const biases = weights.length - (layer === 'inner' ? units : 1);
        for (let at = 0; at < weights.length; at++) {
          if (at < biases) weights[at]! *= shrink;
          means[at]! += share * (weights[at]! - means[at]!);
        }
      }
    }
  }
  // With no examples the answer is no.
  average.outer[units]! += examples.length ? lean : -10;
  return average;
}

/** One over each feature's typical size, so that all learn at one pace; then 1, for the biases. */
function featureScales(examples: readonly Example[]): Float32Array {
  const [squares, counts] = [new Float64Array(MOST_FEATURES), new Float64Array(MOST_FEATURES)];
  for (const { row } of examples) {
    for (let entry = 0; entry < row.size; entry++) {
      squares[row.columns[entry]!]! += row.values[entry]! ** 2;
      counts[row.columns[entry]!]!++;
    }
  }
  return Float32Array.from([
    ...squares.map((sum, column) => (sum ? Math.min(4, Math.sqrt(counts[column]! / sum)) : 0)),
    1,
  ]);
}

/**
 * Deals each weight out along its path: more of it to the elements that the network already finds likelier, and to the
 * lower ones, whose locks can take less of the operator's with them.
 */
function sharedWeights(examples: readonly Example[], network: Network): Float64Array {
  const weights = Float64Array.from(examples, ({ weight, path, row }) =>
    path ? probability(network, row) ** 0.5 : weight,
  );
  const blank = () => new Float64Array(examples.length);
  const [levels, pathSums, credits] = [blank(), blank(), blank()];
  examples.forEach(({ path }, at) => {
    if (!path) return;
    if (path.up) levels[at] = levels[at - path.up]! + 1;
    weights[at]! *= GAIN_PER_LEVEL ** levels[at]!;
    pathSums[at] = weights[at]! + (path.up ? pathSums[at - path.up]! : 0);
    credits[at] = path.own / pathSums[at]!;
  });
  for (let at = examples.length - 1; at >= 0; at--) {
    const { path } = examples[at]!;
    if (path?.up) credits[at - path.up]! += credits[at]!;
    if (path) weights[at]! *= credits[at]!;
  }
  return weights;
}

/** Returns a function that draws an index in proportion to its weight. */
function drawer(weights: Float64Array, random: Random): () => number {
  let total = 0;
  const running = weights.map((weight) => (total += weight));
  return () => {
    const target = random() * total;
    let [low, high] = [0, running.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (running[middle]! < target) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}
