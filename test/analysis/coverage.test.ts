// The intervals on sites of heavy-tailed size, where a percentile bootstrap alone misses the truth far too often.

import { expect, test } from 'vitest';
import {
  compareTrial,
  correctedTrial,
  measure,
  SHAPES,
  statsTrial,
  syntheticSites,
} from '../../bench/study-coverage.mjs';

const heavyTailed = syntheticSites(SHAPES.lognormal);

test('the intervals of stats hold the true shares', () => {
  const figures = measure(statsTrial(heavyTailed), 150, 600);
  for (const name of ['critical', 'cued', 'residual_non_link']) expect(figures[name].covered).toBeGreaterThan(0.92);
  // The hardest case: the bootstrap alone holds it 79% of the time.
  expect(figures.residual.covered).toBeGreaterThan(0.9);
  // An interval from 0 to 1 would cover too.
  expect(figures.critical.covered).toBeLessThan(0.98);
  expect(figures.critical.width).toBeLessThan(0.14);
});

test('so do the corrected intervals of a fully annotated study', () => {
  const { critical } = measure(correctedTrial(heavyTailed, 1), 60, 400);
  expect(critical.covered).toBeGreaterThanOrEqual(0.92);
});

test('so does the interval of a change that large sites hold most of', () => {
  const { residual } = measure(compareTrial(heavyTailed, 0.3, 1), 200, 400);
  expect(residual.covered).toBeGreaterThanOrEqual(0.94);
});

test('a small change on every site is not lost in the skew that both sides share', () => {
  const trial = compareTrial(heavyTailed, 1, 0.05);
  expect(measure(trial, 1000, 20).residual.width).toBeLessThan(trial.truth('residual'));
});
