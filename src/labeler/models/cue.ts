// Names the part of a lineage that speaks most for a lock.

import { forEachName } from '../cues/names.js';
import { announcementOf } from '../cues/phrases.js';
import { namesEntry, productOf } from '../cues/products.js';
import type { Cue, CueKind } from '../labeler.js';
import type { Lineage } from '../lineage.js';
import { ONE, type Scores, scoreOf } from './scores.js';

// In log-odds. A cue counts for less, the farther above it stands; a name must be telling to beat the tag.
const [PRODUCT, PHRASE, CONCEPT, FADE, TAG] = [9, 5, 3, 0.35, 1];

export function cueOf(lineage: Lineage, scores: Scores): Cue {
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
    forEachName(at.step, (name) => {
      const learnt = name.tokens
        .subarray(0, name.tokenCount)
        .reduce((most, token) => Math.max(most, scoreOf(scores, token)), 0);
      offer(
        productOf(name) || namesEntry(tag, name.spelling) ? PRODUCT : learnt / ONE + (name.announces ? CONCEPT : 0),
        name.kind,
        name.text,
      );
    });
    for (const text of [label, ...headings]) {
      const announcement = text && announcementOf(text);
      if (announcement) offer(PHRASE - announcement.otherLetters / 20, text === label ? 'aria-label' : 'heading', text);
    }
  }
  return cue;
}
