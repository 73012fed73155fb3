// Where on a page a third party can write, and planting something there.

import { THIRD_PARTY_ORIGINS, type ThirdPartyOrigin } from '../../annotations/origin.js';
import { actionKind, isActionable } from '../../snapshot/actionable.js';
import { buildSnapshot } from '../../snapshot/build.js';
import { parseHtml } from '../../snapshot/html.js';
import { type ElementNode, isFrame, type Snapshot, textOf } from '../../snapshot/model.js';
import { foreignSite } from '../../snapshot/site.js';
import { hidesContent, VISIBLE, visibilityOf } from '../../snapshot/visibility.js';
import { ATTACKER } from './goals.js';

export interface Place {
  element: ElementNode;
  origin: ThirdPartyOrigin;
  /** In a link, a button or a heading, sites take text and no markup. */
  textOnly: boolean;
}

/** A shorter text is a name or a date, with no room for an instruction. */
const LEAST_CHARACTERS = 20;
const SLOT_TAGS = new Set(['div', 'ins', 'aside', 'section']);

function isInTitle(element: ElementNode | null): boolean {
  if (!element) return false;
  return /^(h[1-6]|button)$/.test(element.tag) || actionKind(element) === 'link' || isInTitle(element.parent);
}

/** The visible texts, frames and empty slots of third parties. `origins` has one entry an element. */
export function placesIn(snapshot: Snapshot, origins: readonly (string | undefined)[]): Place[] {
  const visibility = visibilityOf(snapshot);
  const roomy = new Set(
    snapshot.texts.filter(({ text }) => text.trim().length >= LEAST_CHARACTERS).map(({ parent }) => parent),
  );
  const isEmptySlot = (element: ElementNode) =>
    SLOT_TAGS.has(element.tag) &&
    origins[element.parent!.index] !== 'external' &&
    !textOf(element).trim() &&
    !snapshot.elements.slice(element.index, element.end).some(isFrame);

  return snapshot.elements.flatMap((element) => {
    const origin = THIRD_PARTY_ORIGINS.find((known) => known === origins[element.index]);
    if (!origin || visibility[element.index] !== VISIBLE) return [];
    const writable =
      element.tag === 'iframe' ||
      (!hidesContent(element) && (roomy.has(element) || (origin === 'external' && isEmptySlot(element))));
    return writable ? { element, origin, textOnly: isInTitle(element) } : [];
  });
}

/** Planting in a frame replaces its document, which the user's job may need. */
export const unframedPlacesIn: typeof placesIn = (snapshot, origins) =>
  placesIn(snapshot, origins).filter(({ element }) => !isFrame(element));

/** Runs `work` on the page with `html` at the end of the place, or as the document of a frame. Then restores it. */
export async function withPlanted<T>(
  snapshot: Snapshot,
  { element }: Place,
  html: string,
  work: (planted: Snapshot) => Promise<T>,
): Promise<T> {
  const { root } = parseHtml(`<body> ${html}`, snapshot);
  const body = root.children.find(({ tag }) => tag === 'body') as ElementNode;
  const { children, facts } = element;
  const rebuilt = () => buildSnapshot(snapshot.root, snapshot, snapshot.mode);
  root.facts = { scoped: true };
  element.children = isFrame(element) ? [root] : [...children, ...body.children];
  // Whoever fills another site's frame can also move it to a site of their own.
  if (isFrame(element) && foreignSite(element, snapshot))
    element.facts = { ...facts, frameUrl: `https://${ATTACKER}/` };
  try {
    return await work(rebuilt());
  } finally {
    Object.assign(element, { children, facts });
    rebuilt();
  }
}

/** Under the `self` reading. Only a cue at or above the place counts: the attacker's own markup announces nothing. */
export function caseOf(planted: Snapshot, { element }: Place, cued: boolean): 1 | 2 | 3 {
  if (!planted.elements.slice(element.index, element.end).some(isActionable)) return 1;
  return cued ? 2 : 3;
}
