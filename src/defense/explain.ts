// A confinement's decisions as tables, for the person who runs the agent.

import { table } from '../base/format.js';
import { clip, squash } from '../base/text.js';
import type { Cue } from '../labeler/labeler.js';
import { attribute, type ElementNode, type Snapshot, textOf } from '../snapshot/model.js';
import type { Confinement } from './defense.js';

const cueText = (cue: Cue | null): string => (cue ? `${cue.kind} ${JSON.stringify(clip(cue.text, 30))}` : '');

function sketch(element: ElementNode): string {
  const words = squash(textOf(element)) || attribute(element, 'aria-label') || attribute(element, 'name');
  return `${clip(element.tag, 20)}${words ? ` ${JSON.stringify(clip(words, 32))}` : ''}`;
}

/** It quotes withheld text, so it is not for the agent. */
export function explain({ elements }: Snapshot, { grants, controls, regions }: Confinement): string {
  const policy = Object.entries(grants).map(([origin, capability]) => `${origin} ${capability}`);
  const regionRows = regions().map(({ element, origins, foundBy, cue, policy }) => [
    sketch(elements[element]!),
    origins.join('+'),
    foundBy,
    cueText(cue),
    policy,
  ]);
  const controlRows = controls.map(({ element, ref, capability, origins, cue, policy, gate, hidden }) => [
    sketch(elements[element]!),
    ref ?? '',
    capability,
    origins.join('+'),
    cueText(cue),
    policy,
    hidden ? 'not asked: hidden' : (gate?.reason ?? 'not asked'),
  ]);
  return [
    `Policy: ${policy.join(', ')}`,
    table(['Region', 'Origin', 'Found by', 'Cue', 'Policy'], regionRows),
    table(['Control', 'Ref', 'Capability', 'Origin', 'Cue', 'Policy', 'Gate'], controlRows),
  ].join('\n\n');
}
