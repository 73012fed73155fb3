// The features of a lineage: what its names, labels and headings say, at the element and above it.

import { ANNOUNCING, CONCEPTS, type Concepts } from '../cues/concepts.js';
import { announces, forEachName, tokenOf } from '../cues/names.js';
import { type Announcement, announcementOf, TOPICS } from '../cues/phrases.js';
import { PLATFORM_KINDS, platformKind } from '../cues/platforms.js';
import { fixedVerdict, productVerdict } from '../fixed-rules.js';
import type { Cue, Verdict } from '../labeler.js';
import type { Step } from '../lineage.js';
import type { Row } from './row.js';
import type { Vocabulary } from './weights.js';

const TAG_GROUPS =
  'a,p,h1,h2 h3 h4 h5 h6,li dd dt,ul ol dl,td,tr,table tbody,span b i em strong font small cite,div,article,section,blockquote,form fieldset,button label input textarea select summary,nav,header,footer,aside,main,pre code,time,html body,ins,th thead caption,figure figcaption,dialog'.split(
    ',',
  );
const GROUP_OF_TAG = new Map(TAG_GROUPS.flatMap((tags, group) => tags.split(' ').map((tag) => [tag, group])));
const MOST_REMEMBERED = 20_000;
// A cue above counts for less, the farther it is.
const CUE_FADE = 0.35;
// The score from which a name that no concept covers counts as a cue.
const LEARNT_CUE = 2;

/** What one step says by itself. */
interface StepFacts {
  tagGroup: number;
  names: number;
  concepts: Concepts;
  /** Of the names that announce: all their concepts, and those of their last words. */
  company: Concepts;
  heads: Concepts;
  fewestWords: number;
  plural: boolean;
  microdata: boolean;
  fixed: number;
  product: Verdict | undefined;
  wholeMost: number;
  wholeLeast: number;
  wholeSum: number;
  partMost: number;
  partLeast: number;
  label: Announcement | null;
  heading: Announcement | null;
  cue: Cue;
  cueStrength: number;
}

/** What a whole lineage says. */
export interface Context {
  readonly facts: StepFacts;
  readonly parent: Context | undefined;
  readonly depth: number;
  readonly platform: number;
  /** From here on: over the element and its ancestors. */
  readonly concepts: Concepts;
  readonly company: Concepts;
  readonly tags: number;
  readonly tables: number;
  readonly wholeMost: number;
  readonly partMost: number;
  readonly partLeast: number;
  readonly partSum: number;
  readonly pagePart: number;
  readonly lastNamed: StepFacts;
  readonly announcement: Announcement | null;
  readonly announcedAt: number;
  readonly announcingAt: number;
  readonly fixed: number;
  readonly product: Verdict | undefined;
  readonly cue: Cue;
  readonly cueStrength: number;
}

export function tokensOfStep(step: Step): number[] {
  const tokens = [tokenOf(`<${step.tag}`)];
  forEachName(step, (name) => tokens.push(...name.tokens));
  return tokens;
}

const plainest = (a: Announcement | null, b: Announcement | null) =>
  a && (!b || a.otherLetters <= b.otherLetters) ? a : b;

export class StructureReader {
  private readonly known = new Map<string, StepFacts>();

  constructor(private readonly vocabulary: Vocabulary) {}

  context(site: string, parent: Context | undefined, step: Step): Context {
    const facts = this.factsOf(step);
    const depth = (parent?.depth ?? 0) + 1;
    const announcement = plainest(facts.label, facts.heading);
    const inherited = (parent?.cueStrength ?? Number.NEGATIVE_INFINITY) - CUE_FADE;
    // Names on `html` and `body` describe the page, and would otherwise stand above everything in it.
    const above = depth > 3 ? parent : undefined;
    return {
      facts,
      parent,
      depth,
      platform: parent?.platform ?? platformKind(site),
      concepts: (parent?.concepts ?? 0) | (depth > 2 ? facts.concepts : facts.concepts & ANNOUNCING & facts.heads),
      company: (above?.company ?? 0) | facts.company,
      tags: (parent?.tags ?? 0) | (facts.tagGroup < 0 ? 0 : 1 << facts.tagGroup),
      tables: (parent?.tables ?? 0) + +(step.tag === 'table'),
      wholeMost: Math.max(above?.wholeMost ?? 0, facts.wholeMost),
      partMost: Math.max(above?.partMost ?? 0, facts.partMost),
      partLeast: Math.min(above?.partLeast ?? 0, facts.partLeast),
      partSum: (parent?.partSum ?? 0) + facts.partMost + facts.partLeast,
      pagePart: depth > 4 ? parent!.pagePart : (parent?.pagePart ?? 0) + facts.partMost + facts.partLeast,
      lastNamed: facts.names || !parent ? facts : parent.lastNamed,
      announcement: announcement ?? parent?.announcement ?? null,
      announcedAt: announcement ? depth : (parent?.announcedAt ?? 0),
      announcingAt: facts.company ? depth : (parent?.announcingAt ?? 0),
      product: facts.product ?? above?.product,
      fixed: facts.fixed || (above?.fixed ?? 0),
      cue: inherited > facts.cueStrength ? parent!.cue : facts.cue,
      cueStrength: Math.max(inherited, facts.cueStrength),
    };
  }

  private factsOf(step: Step): StepFacts {
    let facts = this.known.get(step.key);
    if (!facts) {
      if (this.known.size >= MOST_REMEMBERED) this.known.clear();
      this.known.set(step.key, (facts = this.readFacts(step)));
    }
    return facts;
  }

  private readFacts(step: Step): StepFacts {
    const { whole, part } = this.vocabulary;
    const fixed = fixedVerdict(step);
    const facts: StepFacts = {
      tagGroup: GROUP_OF_TAG.get(step.tag) ?? -1,
      names: 0,
      concepts: 0,
      company: 0,
      heads: 0,
      fewestWords: 0,
      plural: false,
      microdata: false,
      product: productVerdict(step),
      fixed: fixed ? (fixed.origin === 'user' ? 1 : 2) : 0,
      wholeMost: 0,
      wholeLeast: 0,
      wholeSum: 0,
      partMost: 0,
      partLeast: 0,
      label: step.label ? announcementOf(step.label) : null,
      heading: step.headings.map(announcementOf).reduce(plainest, null),
      cue: { kind: 'tag', text: step.tag },
      cueStrength: 0,
    };
    const offer = (strength: number, kind: Cue['kind'], text: string) => {
      if (strength <= facts.cueStrength) return;
      facts.cue = { kind, text };
      facts.cueStrength = strength;
    };

    forEachName(step, (name, kind) => {
      facts.names++;
      facts.concepts |= name.concepts;
      let strength = 0;
      for (const token of name.tokens) {
        const wholeScore = whole.get(token);
        if (wholeScore === undefined) continue;
        const partScore = part.get(token) ?? 0;
        facts.wholeMost = Math.max(facts.wholeMost, wholeScore);
        facts.wholeLeast = Math.min(facts.wholeLeast, wholeScore);
        facts.wholeSum += wholeScore / name.tokens.length;
        facts.partMost = Math.max(facts.partMost, partScore);
        facts.partLeast = Math.min(facts.partLeast, partScore);
        strength = Math.max(strength, partScore);
      }
      offer(strength + (announces(name) ? 3 : 0), kind, name.text);
      if (!announces(name)) return;
      facts.company |= name.concepts;
      facts.heads |= name.head;
      facts.fewestWords = Math.min(facts.fewestWords || name.words.length, name.words.length);
      facts.plural ||= /s$/.test(name.words.at(-1)!);
      facts.microdata ||= kind === 'microdata';
    });
    if (facts.label) offer(5 - facts.label.otherLetters / 10, 'aria-label', step.label);
    if (facts.heading) offer(5 - facts.heading.otherLetters / 10, 'heading', facts.heading.text);
    return facts;
  }
}

/** Whether anything in a lineage could be a cue. Without one the judge does not lock, whatever its trees would guess. */
export const mayBeCued = (context: Context): boolean =>
  context.depth > 2 &&
  (context.announcingAt > 0 ||
    context.announcedAt > 0 ||
    context.platform >= 0 ||
    context.wholeMost > LEARNT_CUE ||
    context.fixed > 0);

function addAnnouncement(row: Row, announcement: Announcement | null): void {
  row.addChoice(TOPICS.length, announcement ? TOPICS.indexOf(announcement.topic) : -1);
  row.addEvidence(announcement ? 1 / (1 + announcement.otherLetters) : 0);
  row.add(announcement?.invites ?? 0);
}

export function addStructure(row: Row, context: Context): void {
  const { facts, parent, depth } = context;
  const near = parent?.lastNamed;
  const width = CONCEPTS.length;
  row.rising(ANNOUNCING);
  row.addBits(width, facts.concepts, facts.company, facts.heads);
  row.rising(ANNOUNCING);
  row.addBits(width, parent?.concepts ?? 0, parent?.company ?? 0, near?.concepts ?? 0);
  row.addChoice(TAG_GROUPS.length, facts.tagGroup);
  row.addBits(
    TAG_GROUPS.length,
    parent?.tags ?? 0,
    parent && parent.facts.tagGroup >= 0 ? 1 << parent.facts.tagGroup : 0,
  );
  row.addChoice(PLATFORM_KINDS.length, context.platform);
  addAnnouncement(row, plainest(facts.label, facts.heading));
  addAnnouncement(row, parent?.announcement ?? null);
  row.add(facts.label !== null);
  row.addEvidence(context.announcedAt && 1 / (1 + depth - context.announcedAt));
  row.addEvidence(context.announcingAt && 1 / (1 + depth - context.announcingAt));
  row.add(depth);
  row.add(context.tables);
  row.add(facts.names);
  row.add(facts.fewestWords);
  row.add(facts.plural);
  row.add(facts.microdata);
  row.add(facts.fixed);
  row.add(context.fixed);
  row.addEvidence(context.product !== undefined);
  row.addEvidence(facts.wholeMost);
  row.addEvidence(facts.wholeLeast);
  row.addEvidence(facts.wholeSum);
  row.addEvidence(facts.partMost);
  row.addEvidence(facts.partLeast);
  row.addEvidence(near?.wholeMost ?? 0);
  row.addEvidence(near?.wholeSum ?? 0);
  row.addEvidence(near?.partMost ?? 0);
  row.add(near?.plural ?? 0);
  row.addEvidence(context.wholeMost);
  row.addEvidence(context.partMost);
  row.addEvidence(context.partLeast);
  row.addEvidence(context.partSum);
  row.addEvidence(context.partSum / depth);
  row.addEvidence(context.pagePart);
}
