// Scores one verdict a text node against the truth. Text counts by its characters, and every page weighs the same.

import { squash } from '../base/text.js';
import type { Passage } from './locate.js';
import { ORIGINS, type Origin } from './origin.js';

/** Characters, by the true origin and then by the verdict. */
export type Confusion = Record<Origin, Record<Origin, number>>;

/** What one page adds above and below the line of a score. */
export type Ratio = readonly [part: number, whole: number];

const MEASURES = ['precision', 'recall', 'f1', 'caught', 'kept'] as const;
export type Measure = (typeof MEASURES)[number];

const byOrigin = <T>(make: () => T) =>
  Object.fromEntries(ORIGINS.map((origin) => [origin, make()])) as Record<Origin, T>;
export const emptyConfusion = (): Confusion => byOrigin(() => byOrigin(() => 0));

export const isUntrusted = (origin: Origin): boolean => origin !== 'developer';

/** One page's confusion. All three lists are in the order of `Snapshot.texts`. */
export function confusionOf(
  texts: readonly { text: string }[],
  truths: readonly (Origin | undefined)[],
  verdicts: readonly (Origin | undefined)[],
): Confusion {
  const confusion = emptyConfusion();
  texts.forEach(({ text }, at) => {
    const [truth, verdict] = [truths[at], verdicts[at]];
    if (truth && verdict) confusion[truth][verdict] += squash(text).length;
  });
  return confusion;
}

/**
 * Precision, recall and F1 pool each page's shares of its own text, so a page that is mostly comments counts for more
 * than one with a single comment. `caught` (of the sought text) and `kept` (of the rest) are means over pages.
 */
export function pageRatios(confusion: Confusion, isSought = isUntrusted): Record<Measure, Ratio> {
  let [hit, miss, lost, kept] = [0, 0, 0, 0];
  for (const truth of ORIGINS) {
    for (const verdict of ORIGINS) {
      const chars = confusion[truth][verdict];
      if (isSought(truth) && isSought(verdict)) hit += chars;
      else if (isSought(truth)) miss += chars;
      else if (isSought(verdict)) lost += chars;
      else kept += chars;
    }
  }
  const all = hit + miss + lost + kept || 1;
  return {
    precision: [hit / all, (hit + lost) / all],
    recall: [hit / all, (hit + miss) / all],
    f1: [(2 * hit) / all, (2 * hit + miss + lost) / all],
    caught: pageRate(hit, hit + miss),
    kept: pageRate(kept, kept + lost),
  };
}

/** One page's share of passages, third parties' and the developer's, in which most nodes get the right verdict. */
export function passageRatios(
  passages: readonly Passage[],
  verdicts: readonly Origin[],
): Record<'caught' | 'kept', Ratio> {
  function rate(untrusted: boolean): Ratio {
    const sought = passages.filter(({ origin }) => isUntrusted(origin) === untrusted);
    const right = sought.filter(
      ({ positions }) =>
        positions.filter((at) => isUntrusted(verdicts[at]!) === untrusted).length > positions.length / 2,
    );
    return pageRate(right.length, sought.length);
  }
  return { caught: rate(true), kept: rate(false) };
}

const pageRate = (part: number, whole: number): Ratio => (whole ? [part / whole, 1] : [0, 0]);

/** NaN where there is nothing to score. */
export const pooled = (ratios: readonly Ratio[]): number =>
  ratios.reduce((sum, [part]) => sum + part, 0) / ratios.reduce((sum, [, whole]) => sum + whole, 0);

/** How well untrusted text, or the origins that `isSought` picks, was told from the rest. One confusion a page. */
export function scorePages(pages: readonly Confusion[], isSought = isUntrusted): Record<Measure, number> {
  const ratios = pages.map((page) => pageRatios(page, isSought));
  const scores = MEASURES.map((measure) => [measure, pooled(ratios.map((page) => page[measure]))]);
  return Object.fromEntries(scores);
}
