// What one step says by itself.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import type { Concepts } from '../cues/concepts.js';
import { forEachName, type Name } from '../cues/names.js';
import { type Announcement, announcementOf } from '../cues/phrases.js';
import { isMount, namesEntry, productOrigin } from '../cues/products.js';
import { isLabelledAd, originOfName } from '../fixed-rules.js';
import type { Step } from '../lineage.js';
import { slotOf } from './scores.js';
import type { Vocabulary } from './weights.js';

export const TAG_GROUPS = [
  ...['div', 'html body', 'a', 'p', 'h1', 'h2 h3 h4 h5 h6', 'li dd dt', 'ul ol dl', 'td', 'tr', 'table', 'tbody'],
  ...['span b i em strong font small cite', 'article', 'section', 'blockquote', 'form fieldset', 'nav', 'header'],
  ...['button label input textarea select summary', 'footer', 'aside', 'main', 'pre code', 'time', 'ins', 'dialog'],
  ...['th thead caption', 'figure figcaption'],
];
const GROUP_OF_TAG = new Map(TAG_GROUPS.flatMap((tags, group) => tags.split(' ').map((tag) => [tag, group])));

const NO_REGION = new Set(['a', 'button', 'input', 'svg', 'img', 'i', 'nav', 'select', 'textarea', 'label']);

const plainest = (a: Announcement | null, b: Announcement | null): Announcement | null =>
  a && (!b || a.otherLetters <= b.otherLetters) ? a : b;

export class StepFacts {
  readonly tagGroup: number;
  readonly label: Announcement | null;
  /** The plainest of its label and headings. */
  readonly announcement: Announcement | null;
  names = 0;
  concepts: Concepts = 0;
  /** Of the names that announce: all their concepts, and those of their last words. */
  company: Concepts = 0;
  heads: Concepts = 0;
  /** In the plainest of them: words of no concept, up to two, and whether it is one word alone. */
  strangeWords = 2;
  isBare = false;
  plural = false;
  microdata = false;
  /** By the fixed rules, and by a known product's or a conventional name alone. */
  fixed: ThirdPartyOrigin | undefined;
  product: ThirdPartyOrigin | undefined = undefined;
  /** What a third party's script would put here, were it empty. */
  slot: ThirdPartyOrigin | undefined;
  wholeMost = 0;
  wholeLeast = 0;
  wholeSum = 0;
  partMost = 0;
  partLeast = 0;

  constructor(step: Step, vocabulary: Vocabulary) {
    this.tagGroup = GROUP_OF_TAG.get(step.tag) ?? -1;
    // A link's or a button's label names the control, not a region.
    this.announcement = this.label = step.label && !NO_REGION.has(step.tag) ? announcementOf(step.label) : null;
    for (const heading of step.headings) this.announcement = plainest(this.announcement, announcementOf(heading));
    this.fixed = this.slot = step.frame || (this.label && isLabelledAd(step)) ? 'external' : undefined;
    forEachName(step, (name) => this.add(name, step.tag, vocabulary));
  }

  private add(name: Name, tag: string, { whole, part }: Vocabulary): void {
    this.names++;
    this.concepts |= name.concepts;
    for (let at = 0; at < name.tokenCount; at++) {
      const slot = slotOf(whole, name.tokens[at]!);
      const wholeScore = whole.values[slot]!;
      const partScore = part.values[slot]!;
      this.wholeMost = Math.max(this.wholeMost, wholeScore);
      this.wholeLeast = Math.min(this.wholeLeast, wholeScore);
      this.wholeSum += (wholeScore / name.tokenCount) | 0;
      this.partMost = Math.max(this.partMost, partScore);
      this.partLeast = Math.min(this.partLeast, partScore);
    }
    const origin = originOfName(name);
    if (origin) {
      if (this.fixed !== 'external') this.fixed = origin;
      if (origin === 'external' || isMount(name.spelling)) this.slot ??= origin;
      this.product ??= productOrigin(name.spelling);
    }
    if (name.kind === 'class' && namesEntry(tag, name.spelling)) this.product ??= 'user';
    if (!name.announces) return;
    this.company |= name.concepts;
    this.heads |= name.head;
    this.strangeWords = Math.min(this.strangeWords, name.strangeWords);
    this.isBare ||= name.words === 1;
    this.plural ||= name.plural;
    this.microdata ||= name.kind === 'microdata';
  }
}
