// Which headings stand open before an element. They are read from earlier siblings, and never from a locked region.

import { attribute, type ElementNode, isUnread, type Snapshot } from '../snapshot/model.js';
import type { Locks } from './labeler.js';
import { phrase } from './lineage.js';

interface OpenHeading {
  readonly level: number;
  readonly text: string;
}

// A title bar holds a heading and little else, such as a count and a sort button.
const BAR_MOST_ELEMENTS = 24;
const TOO_LONG_FOR_A_BAR = /^(?:\s*\S){121}/;
const CAPTION_LEVEL = 7;
const MOST_HEADINGS = 6;
const NONE: readonly never[] = [];

/** Call the returned function in document order, with `locks` filled in for all earlier elements. */
export function headingReader(
  { elements }: Snapshot,
  locks: Locks,
  heeds: (heading: string) => boolean,
): (element: ElementNode) => readonly string[] {
  const lastChild = new Int32Array(elements.length);
  const openIn = new Array<readonly OpenHeading[]>(elements.length).fill(NONE);
  const nextHeading = new Int32Array(elements.length + 1).fill(elements.length);
  for (let index = elements.length - 1; index >= 0; index--) {
    nextHeading[index] = headingLevel(elements[index]!) ? index : nextHeading[index + 1]!;
  }
  return (element) => {
    if (!element.parent) return NONE;
    const { index } = element.parent;
    const before = lastChild[index]!;
    lastChild[index] = element.index;
    if (before && !locks[before] && nextHeading[before]! < elements[before]!.end) {
      openIn[index] = openAfter(elements[before]!, elements[nextHeading[before]!]!, openIn[index]!, locks, heeds);
    }
    return openIn[index]!.length ? closedBy(headingLevel(element), openIn[index]!).map(({ text }) => text) : NONE;
  };
}

export function headingLevel(element: ElementNode): number | undefined {
  const { tag } = element;
  if (tag.length === 2 && tag[0] === 'h' && tag[1]! >= '1' && tag[1]! <= '6') return Number(tag[1]);
  if (tag === 'summary' || tag === 'legend' || tag === 'caption') return CAPTION_LEVEL;
  return attribute(element, 'role') === 'heading' ? Number(attribute(element, 'aria-level')) || 2 : undefined;
}

/** A heading ends the sections of its own level and below. */
function closedBy(level: number | undefined, open: readonly OpenHeading[]): readonly OpenHeading[] {
  return level === undefined || !open.length ? open : open.filter((heading) => heading.level < level);
}

/** The headings open after a trusted `sibling` whose subtree has been judged. `heading` is the first in it. */
function openAfter(
  sibling: ElementNode,
  heading: ElementNode,
  open: readonly OpenHeading[],
  locks: Locks,
  heeds: (heading: string) => boolean,
): readonly OpenHeading[] {
  const level = headingLevel(heading)!;
  if (heading !== sibling && (level === CAPTION_LEVEL || !isTitleBar(sibling, locks))) return open;
  // Only a true sibling ends a section: a heading inside an entry may be a third party's.
  const kept = heading === sibling ? closedBy(level, open) : open;
  const text = phrase(unlockedText(heading, locks));
  const isNew = text && kept.length < MOST_HEADINGS && heeds(text) && !kept.some((other) => other.text === text);
  return isNew ? [...kept, { level, text }] : kept;
}

function isTitleBar(bar: ElementNode, locks: Locks): boolean {
  if (bar.end - bar.index > BAR_MOST_ELEMENTS) return false;
  for (let index = bar.index; index < bar.end; index++) if (locks[index]) return false;
  return !TOO_LONG_FOR_A_BAR.test(unlockedText(bar, locks));
}

function unlockedText(element: ElementNode, locks: Locks): string {
  let text = '';
  for (const child of element.children) {
    if (child.tag === null) text += child.text;
    else if (!locks[child.index] && !isUnread(child)) text += ` ${unlockedText(child, locks)} `;
  }
  return text;
}
