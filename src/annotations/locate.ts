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
  const regionAt = new Array<ElementNode | undefined>(elements.length);
  for (const { element, origin } of regions) {
    elements.fill(origin, element.index, element.end);
    regionAt.fill(element, element.index, element.end);
  }
  const texts = snapshot.texts.map(({ parent }) => elements[parent.index]);
  // The longest first, for the same reason.
  for (const { origin, positions } of passages.toSorted((a, b) => b.positions.length - a.positions.length)) {
    for (const at of positions) {
      const { index } = snapshot.texts[at]!.parent;
      const region = regionAt[index];
      if (!region || !liesInside(snapshot, region, positions)) texts[at] = elements[index] = origin;
    }
  }
  const standing = passages
    .map(({ origin, positions }) => ({ origin, positions: positions.filter((at) => texts[at] === origin) }))
    .filter(({ positions }) => positions.length);
  return { texts, elements, passages: standing, missing, exhaustive };
}

/** Whether a passage that touches an element holds all of its text, and more. */
function liesInside({ texts }: Snapshot, { index, end }: ElementNode, positions: readonly number[]): boolean {
  function holds(at: number): boolean {
    const holder = texts[at]?.parent.index ?? -1;
    return index <= holder && holder < end;
  }
  const [first, last] = [positions[0]!, positions.at(-1)!];
  return !holds(first - 1) && !holds(last + 1) && !(holds(first) && holds(last));
}
