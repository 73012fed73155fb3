// A walk's answer, decoded, and the tree that the answers so far describe.

import { type Attribute, type ElementFacts, isFrame, type PageNode } from '../model.js';
import type { LiveDocument, LiveElement } from './capture.js';
import { type WalkHead, type WalkOptions, walk } from './in-page/walk.js';
import type { World } from './world.js';

/** Never altered: the snapshots of one document share its parts. */
export interface Mirrored {
  readonly tag: string;
  readonly facts: ElementFacts | undefined;
  readonly attributes: Attribute[];
  /** Elements' ids, and texts. */
  readonly children: (number | string)[];
}

export interface Mirror extends Omit<WalkHead, 'codes' | 'lengths'> {
  /** Those that are new or differ, by id. */
  readonly elements: Map<number, Mirrored>;
}

export async function mirrorOf(world: World, options: WalkOptions): Promise<Mirror> {
  const answer = await world.call(walk, options);
  let end = answer.indexOf('\n') + 1;
  const { codes, lengths, ...head }: WalkHead = JSON.parse(answer.slice(0, end));
  const strings = lengths.map((length) => answer.slice(end, (end += length)));
  const elements = new Map<number, Mirrored>();
  for (let at = 0; at < codes.length; at++) {
    const id = codes[at++]!;
    const tag = strings[codes[at++]!]!;
    const facts = strings[codes[at++]!];
    const attributes = [];
    for (let left = codes[at++]!; left > 0; left--) {
      attributes.push({ name: strings[codes[at++]!]!, value: strings[codes[at++]!]! });
    }
    const children = [];
    for (let code: number | undefined; (code = codes[at]); at++) children.push(code > 0 ? code : strings[-code]!);
    elements.set(id, { tag, facts: facts ? JSON.parse(facts) : undefined, attributes, children });
  }
  return { ...head, elements };
}

const NO_ROOT: Mirrored = { tag: 'html', facts: undefined, attributes: [], children: [] };

/** New elements for a document that lies `depth` deep in its page. Each frame element comes with its own depth. */
export function treeOf(document: LiveDocument, rootId: number, depth: number) {
  const frames: [LiveElement, number][] = [];
  let size = 0;
  function build(id: number, parent: LiveElement | null, depth: number): LiveElement {
    const { tag, attributes, facts, children: content } = id ? document.mirrored.get(id)! : NO_ROOT;
    const children: PageNode[] = [];
    const element: LiveElement = { tag, attributes, children, parent, index: -1, end: -1, facts, id, document };
    size++;
    for (const child of content) {
      children.push(
        typeof child === 'string' ? { tag: null, text: child, parent: element } : build(child, element, depth + 1),
      );
    }
    if (isFrame(element)) frames.push([element, depth]);
    return element;
  }
  const root = build(rootId, null, depth + 1);
  return { root, frames, size };
}
