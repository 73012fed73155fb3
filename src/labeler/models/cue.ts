// Names the part of a lineage that speaks most for a lock.

import { ANNOUNCING } from '../cues/concepts.js';
import { forEachSpelling } from '../cues/names.js';
import { announcementOf } from '../cues/phrases.js';
import { namesEntry } from '../cues/products.js';
import type { Cue, CueKind } from '../labeler.js';
import type { Lineage } from '../lineage.js';
import type { NameFacts } from './name-facts.js';
import { ONE } from './scores.js';

// In log-odds. A cue counts for less, the farther above it stands; a name must be telling to beat the tag.
const [PRODUCT, PHRASE, CONCEPT, FADE, TAG] = [9, 5, 3, 0.35, 1];

export function cueOf(lineage: Lineage, names: NameFacts): Cue {
  let cue: Cue = { kind: 'tag', text: lineage.step.tag };
  let best = TAG;
  let fade = 0;
  function offer(strength: number, kind: CueKind, text: string): void {
    if (strength - fade <= best) return;
    best = strength - fade;
    cue = { kind, text };
  }
  for (let at: Lineage | null = lineage; at; at = at.parent, fade += FADE) {
    const { tag, label, headings } = at.step;
    forEachSpelling(at.step, (name) => {
      const { product, partMost, concepts } = names.read(name);
      const learnt = partMost / ONE + (concepts & ANNOUNCING ? CONCEPT : 0);
      offer(product || namesEntry(tag, name.spelling) ? PRODUCT : learnt, name.kind, name.text);
    });
    for (const text of [label, ...headings]) {
      const announcement = text && announcementOf(text);
      if (announcement) offer(PHRASE - announcement.otherLetters / 20, text === label ? 'aria-label' : 'heading', text);
    }
  }
  return cue;
}
