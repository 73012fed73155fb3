// What one step says by itself.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { ANNOUNCING, type Concepts } from '../cues/concepts.js';
import { forEachSpelling, type Name } from '../cues/names.js';
import { type Announcement, announcementOf } from '../cues/phrases.js';
import { namesEntry } from '../cues/products.js';
import { isLabelledAd } from '../fixed-rules.js';
import type { Step } from '../lineage.js';
import type { NameFacts } from './name-facts.js';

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

  constructor(step: Step, names: NameFacts) {
    this.tagGroup = GROUP_OF_TAG.get(step.tag) ?? -1;
    // A link's or a button's label names the control, not a region.
    this.announcement = this.label = step.label && !NO_REGION.has(step.tag) ? announcementOf(step.label) : null;
    for (const heading of step.headings) this.announcement = plainest(this.announcement, announcementOf(heading));
    this.fixed = this.slot = step.frame || (this.label && isLabelledAd(step)) ? 'external' : undefined;
    forEachSpelling(step, (name) => this.add(name, names.read(name), step.tag));
  }

  private add({ kind, spelling }: Name, name: NameFacts, tag: string): void {
    this.names++;
    this.concepts |= name.concepts;
    this.wholeMost = Math.max(this.wholeMost, name.wholeMost);
    this.wholeLeast = Math.min(this.wholeLeast, name.wholeLeast);
    this.wholeSum += name.wholeMean;
    this.partMost = Math.max(this.partMost, name.partMost);
    this.partLeast = Math.min(this.partLeast, name.partLeast);
    if (name.fixed) {
      if (this.fixed !== 'external') this.fixed = name.fixed;
      if (name.fixed === 'external' || name.isMount) this.slot ??= name.fixed;
      this.product ??= name.product;
    }
    if (kind === 'class' && namesEntry(tag, spelling)) this.product ??= 'user';
    if (!(name.concepts & ANNOUNCING)) return;
    this.company |= name.concepts;
    this.heads |= name.head;
    this.strangeWords = Math.min(this.strangeWords, name.strangeWords);
    this.isBare ||= name.words === 1;
    this.plural ||= name.plural;
    this.microdata ||= kind === 'microdata';
  }
}
