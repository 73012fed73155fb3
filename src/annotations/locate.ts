// Finds an annotation's marks in a page.

import type { Snapshot } from '../snapshot/model.js';
import { selectAll } from '../snapshot/select.js';
import type { Annotation, MarkOrigin } from './format.js';

/** What an annotation says; undefined where it says nothing or accepts either answer. */
export type Truth = MarkOrigin | undefined;

export interface LocatedMarks {
  /** In the order of `Snapshot.texts`. */
  texts: Truth[];
  /** In the order of `Snapshot.elements`, from selector marks alone. */
  elements: Truth[];
}

export function locateMarks(snapshot: Snapshot, { exhaustive, marks, neutral }: Annotation): LocatedMarks {
  const elements = new Array<Truth>(snapshot.elements.length).fill(exhaustive ? 'developer' : undefined);
  for (const { index, end } of neutral.flatMap((zone) => selectAll(snapshot, zone)))
    elements.fill(undefined, index, end);
  // Document order lets an inner mark override the one around it.
  const marked = marks
    .flatMap((mark) =>
      'selector' in mark ? selectAll(snapshot, mark.selector).map((element) => ({ element, mark })) : [],
    )
    .sort((a, b) => a.element.index - b.element.index);
  for (const { element, mark } of marked) elements.fill(mark.origin, element.index, element.end);
  return { elements, texts: snapshot.texts.map(({ parent }) => elements[parent.index]) };
}
