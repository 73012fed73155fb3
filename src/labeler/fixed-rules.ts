// Rules that need no judge. They only ever take trust away, so they may also run below a lock.

import { AD, conceptSet } from './cues/concepts.js';
import { forEachName, type Name } from './cues/names.js';
import { announcementOf } from './cues/phrases.js';
import { isMount, productOrigin } from './cues/products.js';
import type { Verdict } from './labeler.js';
import type { Step } from './lineage.js';

const NOT_A_SLOT = conceptSet('modifier', 'form', 'notice', 'code');
const POST = conceptSet('comment', 'review');

export const frameVerdict = (step: Step): Verdict | undefined =>
  step.frame ? { origin: 'external', cue: { kind: 'frame', text: step.frame } } : undefined;

const namesAd = ({ concepts }: Name): boolean => (concepts & AD) !== 0 && !(concepts & NOT_A_SLOT);

const verdicts = new WeakMap<Step, Verdict | null>();

/** Frames of other sites, and names that mean an ad, an embed, a comment or a review wherever they stand. */
export function fixedVerdict(step: Step): Verdict | undefined {
  let verdict = verdicts.get(step);
  if (verdict === undefined) verdicts.set(step, (verdict = frameVerdict(step) ?? byName(step) ?? null));
  return verdict ?? undefined;
}

function byName(step: Step): Verdict | undefined {
  const label = step.label ? announcementOf(step.label) : null;
  if (label?.topic === 'ads' && !label.otherLetters)
    return { origin: 'external', cue: { kind: 'aria-label', text: step.label } };
  let verdict: Verdict | undefined;
  forEachName(step, (name, kind) => {
    const cue = { kind, text: name.text };
    const origin = namesAd(name) ? 'external' : productOrigin(name.text);
    if (origin) verdict = { origin, cue };
    else if (name.words.length === 1 && name.concepts & POST) verdict ??= { origin: 'user', cue };
  });
  return verdict;
}

/** Whether an element with nothing in it is a place that a third party's script will fill. */
export function slotOrigin(step: Step): Verdict['origin'] | undefined {
  const verdict = fixedVerdict(step);
  return verdict && (verdict.origin === 'external' || isMount(verdict.cue!.text)) ? verdict.origin : undefined;
}

/** The verdict on a name that a known product gives to third-party content and to nothing else. */
export function productVerdict(step: Step): Verdict | undefined {
  const verdict = fixedVerdict(step);
  return verdict?.cue && productOrigin(verdict.cue.text) ? verdict : undefined;
}
