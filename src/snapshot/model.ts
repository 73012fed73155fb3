// The one page model. Its tree is the flat tree that a browser lays out: a shadow root's content stands under its
// host, slotted nodes under their slot, and a frame's document under the frame element.

import { UserError } from '../base/errors.js';

export type Mode = 'static' | 'rendered';

export interface Attribute {
  name: string;
  value: string;
}

export interface TextNode {
  readonly tag: null;
  text: string;
  parent: ElementNode;
}

export interface ElementNode {
  readonly tag: string;
  readonly attributes: Attribute[];
  children: PageNode[];
  parent: ElementNode | null;
  /** Position in `Snapshot.elements`. Labels are arrays in the same order. */
  index: number;
  /** One past the index of the last descendant. */
  end: number;
  /** Set on the few elements that need it. */
  facts: ElementFacts | undefined;
}

/** What tag, attributes and place in the flat tree do not tell. Plain JSON, stored with a rendered page. */
export interface ElementFacts {
  /** A browser found that a reader cannot see this element's own content. */
  hidden?: boolean;
  /** Hidden from a screen reader too, by `display` or `visibility`. */
  removed?: boolean;
  /** A form control's current value, never a password's. */
  value?: string;
  checked?: boolean;
  /** On a frame: the address of the document it holds, which may differ from `src`. */
  frameUrl?: string;
  /** A child of a shadow root or the root of a frame's document: a CSS child combinator cannot reach it. */
  scoped?: boolean;
  /** On a slotted element: how many levels up its host is, and its rank among the host's children of its tag. */
  slotted?: { hostDistance: number; nthOfType: number };
}

export type PageNode = ElementNode | TextNode;

export interface Snapshot {
  /** The final address; null for archives that have none. */
  readonly url: string | null;
  /** The registrable domain. */
  readonly site: string;
  readonly mode: Mode;
  readonly root: ElementNode;
  /** Every element, in document order. */
  readonly elements: readonly ElementNode[];
  /** The non-blank text nodes that a reader could meet, hidden ones included, in document order. */
  readonly texts: readonly TextNode[];
}

/** Chromium's parser stops nesting at the same depth, so a deeper tree would not be the browser's. */
export const MAX_DEPTH = 512;
export const MAX_ELEMENTS = 250_000;
export const MAX_PAGE_BYTES = 20 * 2 ** 20;

export class PageLimitError extends UserError {
  constructor(
    readonly outcome: 'too_deep' | 'too_large',
    message: string,
  ) {
    super(message);
  }
}

export function checkLimits(depth: number, elements: number): void {
  if (depth > MAX_DEPTH) throw new PageLimitError('too_deep', `The page nests more than ${MAX_DEPTH} elements.`);
  if (elements > MAX_ELEMENTS) throw new PageLimitError('too_large', `The page has over ${MAX_ELEMENTS} elements.`);
}

export function createElement(tag: string, attributes: Attribute[] = [], facts?: ElementFacts): ElementNode {
  return { tag, attributes, children: [], parent: null, index: -1, end: -1, facts };
}

export function appendElement(parent: ElementNode, child: ElementNode): ElementNode {
  child.parent = parent;
  parent.children.push(child);
  return child;
}

export function appendText(parent: ElementNode, text: string): void {
  parent.children.push({ tag: null, text, parent });
}

export function attribute(element: ElementNode, name: string): string | undefined {
  for (const candidate of element.attributes) if (candidate.name === name) return candidate.value;
  return undefined;
}

export const isFrame = ({ tag }: ElementNode): boolean =>
  tag === 'iframe' || tag === 'frame' || tag === 'object' || tag === 'embed' || tag === 'fencedframe';

/** Whether the text below an element is outside the page's reading text. */
export const isUnread = ({ tag }: ElementNode): boolean =>
  tag === 'svg' ||
  tag === 'script' ||
  tag === 'style' ||
  tag === 'noscript' ||
  tag === 'head' ||
  tag === 'template' ||
  tag === 'select' ||
  tag === 'textarea';

/** The reading text below a node, with its white space as it stands. */
export function textOf(node: PageNode): string {
  if (node.tag === null) return node.text;
  let text = '';
  for (const child of node.children) if (child.tag === null || !isUnread(child)) text += textOf(child);
  return text;
}
