// Which headings stand open before an element. They are read from earlier siblings, and never from a locked region.

import { attached } from '../base/memo.js';
import { attribute, type ElementNode, isUnread, type PageNode, type Snapshot } from '../snapshot/model.js';
import type { Locks } from './labeler.js';
import { pageSteps, phrase } from './lineage.js';

interface OpenHeading {
  readonly level: number;
  readonly text: string;
}

// A title bar holds a heading and little else, such as a count and a sort button.
const BAR_MOST_ELEMENTS = 24;
const BAR_MOST_LETTERS = 20;
const CAPTION_LEVEL = 7;
const LEVELS = new Map<string, number>([
  ...[1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, level] as const),
  ...['summary', 'legend', 'caption'].map((tag) => [tag, CAPTION_LEVEL] as const),
]);
const MOST_HEADINGS = 6;
const NONE: readonly never[] = [];

/** Call the returned function in document order, with `locks` filled in for all earlier elements. */
export function headingReader(
  snapshot: Snapshot,
  locks: Locks,
  heeds: (heading: string) => boolean,
): (element: ElementNode) => readonly string[] {
  const { elements } = snapshot;
  const nextHeading = nextHeadings(snapshot);
  const lastChild = new Int32Array(elements.length);
  const openIn = new Array<readonly OpenHeading[]>(elements.length).fill(NONE);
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

/** The heading over the first of an element's own text, as in `<div><h3>Reviews</h3>Too loud.</div>`. */
export function headingOverText({ children }: ElementNode): string | undefined {
  let heading: ElementNode | undefined;
  for (const child of children) {
    if (child.tag === null && /\S/.test(child.text)) break;
    if (child.tag !== null && LEVELS.has(child.tag)) heading = child;
  }
  return heading && phrase(unlockedText(heading, NONE));
}

/** By element: the index of the first heading at or after it. */
const nextHeadings = attached((snapshot: Snapshot): Int32Array => {
  const { elements } = snapshot;
  const steps = pageSteps(snapshot);
  const next = new Int32Array(elements.length + 1).fill(elements.length);
  for (let index = elements.length - 1; index >= 0; index--) {
    const { tag, role } = steps[index]!;
    const isHeading = (role || LEVELS.has(tag)) && headingLevel(elements[index]!);
    next[index] = isHeading ? index : next[index + 1]!;
  }
  return next;
});

function headingLevel(element: ElementNode): number | undefined {
  const isByRole = attribute(element, 'role') === 'heading';
  return LEVELS.get(element.tag) ?? (isByRole ? Number(attribute(element, 'aria-level')) || 2 : undefined);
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
  if (heading !== sibling && (level === CAPTION_LEVEL || sibling.end - sibling.index > BAR_MOST_ELEMENTS)) return open;
  // Only a true sibling ends a section: a heading inside an entry may be a third party's.
  const kept = heading === sibling ? closedBy(level, open) : open;
  const text = phrase(unlockedText(heading, locks));
  const isNew = text && kept.length < MOST_HEADINGS && heeds(text) && !kept.some((other) => other.text === text);
  return isNew && (heading === sibling || isTitleBar(sibling, heading, locks)) ? [...kept, { level, text }] : kept;
}

function isTitleBar(bar: ElementNode, heading: ElementNode, locks: Locks): boolean {
  for (let index = bar.index; index < bar.end; index++) if (locks[index]) return false;
  return lettersBeside(heading, bar) <= BAR_MOST_LETTERS;
}

function lettersBeside(heading: ElementNode, node: PageNode): number {
  // An ideograph says about as much as three letters.
  if (node.tag === null)
    return node.text
      .slice(0, 1000)
      .replace(/[\s\d]+/g, '')
      .replace(/[\u3040-\ud7af]/g, '...').length;
  if (node === heading || node.tag === 'button' || isUnread(node)) return 0;
  return node.children.reduce((letters, child) => letters + lettersBeside(heading, child), 0);
}

function unlockedText(element: ElementNode, locks: Locks): string {
  let text = '';
  for (const child of element.children) {
    if (child.tag === null) text += child.text;
    else if (!locks[child.index] && !isUnread(child)) text += ` ${unlockedText(child, locks)} `;
  }
  return text;
}
