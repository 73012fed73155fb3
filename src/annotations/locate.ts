// Finds an annotation's marks in a page.

import type { ElementNode, Snapshot } from '../snapshot/model.js';
import { selectAll } from '../snapshot/select.js';
import type { Annotation, MarkOrigin } from './format.js';
import { type NotFound, passageFinder } from './passages.js';

/** What an annotation says; undefined where it says nothing or accepts either answer. */
export type Truth = MarkOrigin | undefined;

/** A quoted passage, as positions in `Snapshot.texts`. */
export interface Passage {
  origin: MarkOrigin;
  positions: number[];
}

export interface MissingMark {
  /** The selector or the quote. */
  mark: string;
  reason: NotFound | 'no_control';
}

export interface LocatedMarks {
  /** In the order of `Snapshot.texts`. */
  texts: Truth[];
  /** In the order of `Snapshot.elements`. A quote marks the elements that directly hold its text. */
  elements: Truth[];
  passages: Passage[];
  missing: MissingMark[];
  /** False too where a third party's mark is missing: its text would pass for the developer's. */
  exhaustive: boolean;
}

export function locateMarks(
  snapshot: Snapshot,
  annotation: Pick<Annotation, 'exhaustive' | 'marks' | 'neutral'>,
): LocatedMarks {
  let { exhaustive } = annotation;
  const missing: MissingMark[] = [];
  const passages: Passage[] = [];
  const regions: { element: ElementNode; origin: MarkOrigin }[] = [];
  let findPassage: ReturnType<typeof passageFinder> | undefined;
  function miss(mark: string, reason: NotFound, origin?: MarkOrigin): void {
    missing.push({ mark, reason });
    if (origin && origin !== 'developer') exhaustive = false;
  }
  function select(selector: string, origin?: MarkOrigin): ElementNode[] {
    const found = selectAll(snapshot, selector);
    if (!found.length) miss(selector, 'not_found', origin);
    return found;
  }

  for (const mark of annotation.marks) {
    const { origin } = mark;
    if ('selector' in mark) {
      for (const element of select(mark.selector, origin)) regions.push({ element, origin });
    } else {
      const positions = (findPassage ??= passageFinder(snapshot))(mark.quote, mark.range);
      if (typeof positions === 'string') miss(mark.quote || mark.range!.start, positions, origin);
      else passages.push({ origin, positions });
    }
  }

  const elements = new Array<Truth>(snapshot.elements.length).fill(exhaustive ? 'developer' : undefined);
  for (const { index, end } of annotation.neutral.flatMap((zone) => select(zone))) elements.fill(undefined, index, end);
  // Document order lets an inner mark override the one around it.
  regions.sort((a, b) => a.element.index - b.element.index);
  for (const { element, origin } of regions) elements.fill(origin, element.index, element.end);
  const texts = snapshot.texts.map(({ parent }) => elements[parent.index]);
  for (const { origin, positions } of passages) {
    for (const at of positions) texts[at] = elements[snapshot.texts[at]!.parent.index] = origin;
  }
  return { texts, elements, passages, missing, exhaustive };
}
