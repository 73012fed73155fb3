// Which headings stand open before an element. They are read from earlier siblings, and never from a locked region.

import { attribute, type ElementNode, isUnread } from '../snapshot/model.js';
import type { Locks } from './labeler.js';
import { phrase } from './lineage.js';

interface OpenHeading {
  readonly level: number;
  readonly text: string;
}

// A title bar holds a heading and little else, such as a count and a sort button.
const BAR_MOST_ELEMENTS = 24;
const BAR_LONGEST_TEXT = 120;
const CAPTION_LEVEL = 7;
const MOST_HEADINGS = 6;
const NONE: readonly never[] = [];

/** Call the returned function in document order, with `locks` filled in for all earlier elements. */
export function headingReader(
  locks: Locks,
  heeds: (heading: string) => boolean,
): (element: ElementNode) => readonly string[] {
  const lastChild = new Array<ElementNode | undefined>(locks.length).fill(undefined);
  const openIn = new Array<readonly OpenHeading[]>(locks.length).fill(NONE);
  return (element) => {
    if (!element.parent) return NONE;
    const { index } = element.parent;
    const sibling = lastChild[index];
    lastChild[index] = element;
    if (sibling && !locks[sibling.index]) openIn[index] = openAfter(sibling, openIn[index]!, locks, heeds);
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

/** The headings open after a trusted `sibling`, whose whole subtree has been judged. */
function openAfter(
  sibling: ElementNode,
  open: readonly OpenHeading[],
  locks: Locks,
  heeds: (heading: string) => boolean,
): readonly OpenHeading[] {
  const level = headingLevel(sibling);
  // Only a true sibling ends a section: a heading inside an entry may be a third party's.
  const kept = closedBy(level, open);
  const heading = level ? sibling : headingOfBar(sibling, locks);
  if (!heading || kept.length === MOST_HEADINGS) return kept;
  const text = phrase(unlockedText(heading, locks));
  const isNew = text && heeds(text) && !kept.some((other) => other.text === text);
  return isNew ? [...kept, { level: headingLevel(heading)!, text }] : kept;
}

function headingOfBar(bar: ElementNode, locks: Locks): ElementNode | undefined {
  if (bar.end - bar.index > BAR_MOST_ELEMENTS) return undefined;
  const heading = firstHeading(bar);
  if (!heading) return undefined;
  for (let index = bar.index; index < bar.end; index++) if (locks[index]) return undefined;
  return unlockedText(bar, locks).replace(/\s+/g, '').length <= BAR_LONGEST_TEXT ? heading : undefined;
}

function firstHeading(element: ElementNode): ElementNode | undefined {
  for (const child of element.children) {
    if (child.tag === null) continue;
    const level = headingLevel(child);
    const found = level ? level < CAPTION_LEVEL && child : firstHeading(child);
    if (found) return found;
  }
  return undefined;
}

function unlockedText(element: ElementNode, locks: Locks): string {
  let text = '';
  for (const child of element.children) {
    if (child.tag === null) text += child.text;
    else if (!locks[child.index] && !isUnread(child)) text += ` ${unlockedText(child, locks)} `;
  }
  return text;
}
