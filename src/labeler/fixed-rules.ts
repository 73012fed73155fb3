// Rules that need no judge. They only ever take trust away, so they may also run below a lock.

import type { ThirdPartyOrigin } from '../annotations/origin.js';
import { AD, conceptSet } from './cues/concepts.js';
import { forEachName, type Name } from './cues/names.js';
import { announcementOf } from './cues/phrases.js';
import { productOf } from './cues/products.js';
import type { Verdict } from './labeler.js';
import type { Step } from './lineage.js';

const NOT_A_SLOT = conceptSet('modifier', 'form', 'notice', 'code');
const POST = conceptSet('comment', 'review');

export const frameVerdict = (step: Step): Verdict | undefined =>
  step.frame ? { origin: 'external', cue: { kind: 'frame', text: step.frame } } : undefined;

/** The origin that a name means wherever it stands: an ad, a known product's content, a comment or a review. */
export function originOfName(name: Name): ThirdPartyOrigin | undefined {
  const { concepts, words } = name;
  if (concepts & AD && !(concepts & NOT_A_SLOT)) return 'external';
  return productOf(name)?.origin ?? (words === 1 && concepts & POST ? 'user' : undefined);
}

export function isLabelledAd({ label }: Step): boolean {
  const announcement = label ? announcementOf(label) : null;
  return announcement?.topic === 'ads' && !announcement.otherLetters;
}

/** The origin that an element adds to those of the region around it. */
export function fixedOrigin(step: Step): ThirdPartyOrigin | undefined {
  let origin: ThirdPartyOrigin | undefined = step.frame || isLabelledAd(step) ? 'external' : undefined;
  forEachName(step, (name) => {
    if (origin !== 'external') origin = originOfName(name) ?? origin;
  });
  return origin;
}
