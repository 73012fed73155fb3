// A walk's answer, decoded.

import type { Attribute, ElementFacts } from '../model.js';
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
  readonly elements: ReadonlyMap<number, Mirrored>;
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
