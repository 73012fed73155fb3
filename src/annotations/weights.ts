// Which annotations speak for a page, and how many of a study's pages it stands for.

import type { Annotation } from './format.js';

/** The last annotation that settles a page, or else all of its annotations. */
export function deciding<T extends { annotation: Annotation }>(ofOnePage: readonly T[]): T[] {
  const settled = ofOnePage.findLast(({ annotation }) => annotation.settles);
  return settled ? [settled] : [...ofOnePage];
}

/**
 * Takes one annotation a page; undefined unless each has a weight. A drawn page's weight is worked out again from the
 * pages of its stratum that are here, so a sample may be left unfinished or made longer.
 */
export function pageWeights(pages: readonly Annotation[]): number[] | undefined {
  const annotated = new Map<string, number>();
  for (const { sample } of pages) if (sample) annotated.set(sample.stratum, (annotated.get(sample.stratum) ?? 0) + 1);
  const weights = pages.map(({ sample, weight }) =>
    sample ? sample.stratum_pages / annotated.get(sample.stratum)! : weight,
  );
  return weights.every((weight) => weight !== undefined) ? weights : undefined;
}
