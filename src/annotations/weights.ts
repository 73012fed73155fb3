// Which annotations speak for a page, and how many of a study's pages it stands for.

import { sum } from '../base/group.js';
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

export const hasWeight = ({ weight, sample }: Annotation): boolean => Boolean(weight || sample);

/** Why drawn pages cannot stand for their study: they are of several samples, or a stratum has none. */
export function sampleFault(pages: readonly Annotation[]): 'mixed' | 'incomplete' | undefined {
  const draws = pages.flatMap(({ sample }) => sample ?? []);
  if (!draws.length) return undefined;
  const strata = new Map(
    draws.map((draw) => [`${draw.label_run} ${draw.stratum} ${draw.stratum_pages}`, draw.stratum_pages]),
  );
  const [covered, { study_pages }] = [sum([...strata.values()]), draws[0]!];
  const isStratumRedrawn = new Set(draws.map(({ stratum }) => stratum)).size < strata.size;
  if (covered > study_pages || isStratumRedrawn || draws.length < pages.length) return 'mixed';
  return covered < study_pages ? 'incomplete' : undefined;
}
