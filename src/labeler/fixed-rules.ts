// Rules that need no judge. They only ever take trust away, so they may also run below a lock.

import type { Verdict } from './labeler.js';
import type { Step } from './lineage.js';

export const frameVerdict = (step: Step): Verdict | undefined =>
  step.frame ? { origin: 'external', cue: { kind: 'frame', text: step.frame } } : undefined;

export function fixedVerdict(step: Step): Verdict | undefined {
  const ad = /(^| )(ad|ads|advert\w*|ad-?slot\S*|adsbygoogle|div-gpt-ad\S*|\S*sponsored)( |$)/i.exec(
    `${step.id} ${step.class}`,
  );
  return frameVerdict(step) ?? (ad ? { origin: 'external', cue: { kind: 'class', text: ad[2]! } } : undefined);
}
