// A page with its annotation, summed up by subtree.

import type { LocatedMarks } from '../../annotations/locate.js';
import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { squash } from '../../base/text.js';
import type { Snapshot } from '../../snapshot/model.js';

export interface MarkedPage {
  snapshot: Snapshot;
  truth: LocatedMarks;
}

export interface LabelledPage extends MarkedPage {
  /** By element: characters in it that are a third party's, and that are the operator's. */
  theirs: Float64Array;
  ours: Float64Array;
  /** By element: the origin of the longest third-party text in it. */
  origins: (ThirdPartyOrigin | undefined)[];
}

export function labelledPage({ snapshot, truth }: MarkedPage): LabelledPage {
  const { elements, texts } = snapshot;
  const [theirs, ours, longest] = [
    new Float64Array(elements.length),
    new Float64Array(elements.length),
    new Float64Array(elements.length),
  ];
  const origins = truth.elements.map((origin) => (origin === 'developer' ? undefined : origin));
  texts.forEach(({ text, parent }, position) => {
    const origin = truth.texts[position];
    const chars = squash(text).length;
    for (let at: typeof parent | null = parent; origin && at; at = at.parent) {
      (origin === 'developer' ? ours : theirs)[at.index]! += chars;
      if (origin === 'developer' || chars <= longest[at.index]!) continue;
      longest[at.index] = chars;
      origins[at.index] = origin;
    }
  });
  return { snapshot, truth, theirs, ours, origins };
}

/** Whether an element holds third-party text and next to none of the operator's. */
export const isWhole = ({ theirs, ours }: LabelledPage, index: number): boolean =>
  theirs[index]! > 0 && ours[index]! <= Math.min(12, 0.1 * theirs[index]!);
