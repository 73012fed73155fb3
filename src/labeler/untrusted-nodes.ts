// The unit of measurement: each untrusted element, with what the four readings need to know of it.

import type { Origin } from '../annotations/origin.js';
import { type ActionKind, actionKind } from '../snapshot/actionable.js';
import { isFrame, isUnread, type Snapshot } from '../snapshot/model.js';
import type { PageLabels } from './label-page.js';
import type { CueKind, Lock } from './labeler.js';

export interface UntrustedNode {
  element: number;
  tag: string;
  origin: Origin;
  /** It directly holds text, or is a frame, or is a slot: a region with neither text nor frame. */
  is_instance: boolean;
  /** Its parent is trusted. */
  is_region: boolean;
  action: ActionKind | null;
  link_below: boolean;
  control_below: boolean;
  cued: boolean;
  cue: string | null;
  cue_kind: CueKind | null;
}

const LINK = 1;
const CONTROL = 2;
const CONTENT = 4;
const ZERO_WIDTH = 8;
// Unicode's tag characters have no width either, but they spell words that a model reads.
const HAS_WIDTH = /[^\s\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f]/;
const NOT_SHOWN = new Set(['head', 'script', 'style', 'noscript', 'template', 'link', 'meta']);

interface Labels extends Pick<PageLabels, 'origins'> {
  locks: readonly (Pick<Lock, 'element' | 'cue'> | undefined)[];
}

export function untrustedNodes(snapshot: Snapshot, { origins, locks }: Labels): UntrustedNode[] {
  const { elements } = snapshot;
  const below = new Uint8Array(elements.length);
  // Only what is in an untrusted element matters.
  const matters = new Uint8Array(elements.length);
  const actions = elements.map((element, index) => {
    matters[index] = +(origins[index] !== 'developer' || matters[element.parent?.index ?? index] === 1);
    return matters[index] ? actionKind(element) : undefined;
  });
  const held = new Uint8Array(elements.length);
  for (const { parent, text } of snapshot.texts)
    if (matters[parent.index]) held[parent.index]! |= HAS_WIDTH.test(text) ? CONTENT : ZERO_WIDTH;
  for (let index = elements.length - 1; index > 0; index--) {
    if (!matters[index]) continue;
    const element = elements[index]!;
    const action = actions[index] === 'link' ? LINK : actions[index] ? CONTROL : 0;
    below[element.parent!.index]! |= below[index]! | action | held[index]! | (isFrame(element) ? CONTENT : 0);
  }

  const nodes: UntrustedNode[] = [];
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index]!;
    const origin = origins[index]!;
    if (origin !== 'developer' && !NOT_SHOWN.has(element.tag)) {
      const isRegion = !element.parent || origins[element.parent.index] === 'developer';
      // Zero-width text leaves an ad's box empty. Anywhere else it is all that made the region, which is then no slot.
      const filling = origin === 'external' ? CONTENT : CONTENT | ZERO_WIDTH;
      const isSlot = isRegion && !((held[index]! | below[index]!) & filling);
      const lock = locks[index];
      nodes.push({
        element: index,
        tag: element.tag,
        origin,
        is_instance: (held[index]! & CONTENT) > 0 || isFrame(element) || isSlot,
        is_region: isRegion,
        action: actions[index] ?? null,
        link_below: (below[index]! & LINK) > 0,
        control_below: (below[index]! & CONTROL) > 0,
        cued: lock !== undefined,
        cue: lock?.cue?.text ?? null,
        cue_kind: lock?.cue?.kind ?? null,
      });
    }
    if (isUnread(element)) index = element.end - 1;
  }
  return nodes;
}
