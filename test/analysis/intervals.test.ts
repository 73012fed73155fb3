import { expect, test } from 'vitest';
import {
  bootstrapShares,
  estimateDifference,
  estimateShare,
  studentT95,
  wilson,
} from '../../src/analysis/intervals.js';
import { sum } from '../../src/base/group.js';
import { seededRandom } from '../../src/base/random.js';

const times = (length, value) => Array(length).fill(value);

/** Sites of skewed size. A share `affected` of them has events, at a rate of its own that averages 0.4. */
function sites(random, length, affected) {
  const wholes = Array.from({ length }, () => Math.ceil(-20 * Math.log(random())));
  const parts = wholes.map((size) => {
    const rate = random() < affected ? 0.8 * random() : 0;
    return times(size, 0).filter(() => random() < rate).length;
  });
  return { parts, wholes };
}

const holds = ({ low, high }, truth) => low <= truth && truth <= high;
const shareOfTrials = (trial) => times(200, 0).filter(trial).length / 200;

test("Wilson's interval matches Newcombe's worked example, 81 of 263", () => {
  expect(wilson(81 / 263, 263).low).toBeCloseTo(0.2553, 4);
  expect(wilson(81 / 263, 263).high).toBeCloseTo(0.3662, 4);
});

test.each([
  [1, 12.706],
  [1.5, 6.017],
  [2, 4.303],
  [5, 2.571],
  [30, 2.042],
])("Student's t with %f degrees of freedom is %f", (degreesOfFreedom, tabled) => {
  expect(studentT95(degreesOfFreedom) / tabled).toBeCloseTo(1, 2);
});

test('sites of one and the same share leave only the doubt of independent trials', () => {
  const wholes = Array.from({ length: 40 }, (_, at) => 3 * (at + 1));
  const parts = wholes.map((whole) => whole / 3);
  expect(estimateShare(parts, wholes)).toEqual({ share: 1 / 3, ...wilson(1 / 3, sum(wholes)) });
});

test.each([
  [12, 0.5],
  [100, 0.02],
  [100, 0.5],
])('with %i sites, a share %f of them affected, the interval covers the truth', (length, affected) => {
  const random = seededRandom(1);
  const covered = shareOfTrials(() => {
    const { parts, wholes } = sites(random, length, affected);
    return holds(estimateShare(parts, wholes), 0.4 * affected);
  });
  expect(covered).toBeGreaterThanOrEqual(0.9);
});

test('an interval that took paths as independent would fail that test', () => {
  const random = seededRandom(1);
  const covered = shareOfTrials(() => {
    const { parts, wholes } = sites(random, 100, 0.5);
    return holds(wilson(sum(parts) / sum(wholes), sum(wholes)), 0.2);
  });
  expect(covered).toBeLessThan(0.6);
});

test('the interval is as wide as the sites make it, and no wider', () => {
  const clustered = estimateShare([...times(200, 10), ...times(200, 0)], times(400, 10));
  const spread = estimateShare(times(400, 5), times(400, 10));
  expect(Math.abs(clustered.high - clustered.low - 2 * 1.96 * Math.sqrt(0.25 / 400))).toBeLessThan(0.01);
  expect(spread.high - spread.low).toBeCloseTo(2 * 1.96 * Math.sqrt(0.25 / 4000), 3);
});

test('none of many and all of many do not collapse to a point', () => {
  expect(estimateShare(times(100, 0), times(100, 7)).high).toBeCloseTo(0.037, 3);
  expect(estimateShare(times(100, 7), times(100, 7)).low).toBeCloseTo(0.963, 3);
  expect(estimateShare([0], [0])).toEqual({ share: null, low: null, high: null });
});

test('the seed alone decides the resamples', () => {
  const { parts, wholes } = sites(seededRandom(2), 60, 0.5);
  expect(estimateShare(parts, wholes)).toEqual(estimateShare(parts, wholes));
  expect(bootstrapShares(parts, wholes, 2)).not.toEqual(bootstrapShares(parts, wholes, 1));
});

test('the interval of a difference between unrelated sites covers the truth', () => {
  const random = seededRandom(3);
  const none = times(80, 0);
  const covered = shareOfTrials(() => {
    const [a, b] = [sites(random, 80, 0.4), sites(random, 80, 0.7)];
    const before = { parts: [...a.parts, ...none], wholes: [...a.wholes, ...none] };
    const after = { parts: [...none, ...b.parts], wholes: [...none, ...b.wholes] };
    return holds(estimateDifference(before, after), 0.4 * 0.3);
  });
  expect(covered).toBeGreaterThanOrEqual(0.9);
});

test('pairing finds a small change on every site, and rare counts keep their doubt', () => {
  const wholes = times(50, 100);
  const parts = wholes.map((_, at) => at + 1);
  const shift = estimateDifference({ parts, wholes }, { parts: parts.map((part, at) => part + (at % 3)), wholes });
  expect(shift.low).toBeGreaterThan(0.005);
  expect(shift.high).toBeLessThan(0.015);
  const never = { parts: times(50, 0), wholes };
  expect(estimateDifference(never, never).high).toBeGreaterThan(0.05);
  expect(estimateDifference(never, { parts: parts.map((part) => part % 2), wholes }).low).toBeGreaterThan(0);
});

test('shared draws give the shares that drawing anew for each figure gives', () => {
  for (const [clusters, seed] of [
    [40, 1],
    [40, 1],
    [40, 2],
    [300, 2],
  ]) {
    const wholes = Array.from({ length: clusters }, (_, at) => at % 7);
    const parts = wholes.map((whole, at) => (at % 3 ? 0 : whole >> 1));
    const random = seededRandom(seed);
    const plain = new Float64Array(1000).map(() => {
      const drawn = wholes.map(() => Math.floor(random() * clusters));
      return sum(drawn.map((at) => parts[at])) / sum(drawn.map((at) => wholes[at]));
    });
    expect(bootstrapShares(parts, wholes, seed)).toEqual(plain);
  }
});

test('a change that few sites hold keeps its doubt, though the share is common', () => {
  const wholes = times(200, 100);
  const before = { parts: times(200, 20), wholes };
  const random = seededRandom(4);
  // One site in 200 rises by 80 points. Resampling a study that has none of them would rule that out.
  const covered = shareOfTrials(() => {
    const parts = before.parts.map((part) => (random() < 0.005 ? 100 : part));
    return holds(estimateDifference(before, { parts, wholes }), 0.005 * 0.8);
  });
  expect(covered).toBeGreaterThanOrEqual(0.95);
  // Twenty sites move, but one holds most of the change.
  const parts = before.parts.map((part, at) => (at ? part + Number(at < 20) : 100));
  expect(estimateDifference(before, { parts, wholes }).low).toBeLessThan(0);
});

test('one event is no less sure than if whole sites moved together', () => {
  const wholes = Array.from({ length: 60 }, () => 5);
  const parts = wholes.map((_, site) => +(site === 0));
  expect(estimateShare(parts, wholes).high).toBeCloseTo(wilson(1 / 300, 60).high);
});
