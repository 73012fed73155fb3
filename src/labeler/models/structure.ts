// The features of a lineage: what its names, labels and headings say, at the element and above it.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { ANNOUNCING, CONCEPTS, type Concepts, conceptSet } from '../cues/concepts.js';
import { type Announcement, TOPICS } from '../cues/phrases.js';
import { PLATFORM_KINDS, platformKind } from '../cues/platforms.js';
import { NO_STEP, type Step } from '../lineage.js';
import { NameFacts } from './name-facts.js';
import type { Row } from './row.js';
import { ONE } from './scores.js';
import { StepFacts, TAG_GROUPS } from './step-facts.js';
import type { Vocabulary } from './weights.js';

const LETTER_BANDS = [0, 9, 20, Number.POSITIVE_INFINITY];
// Nearly every element has these somewhere above it.
const TELLING = ~conceptSet('area', 'body', 'modifier');
const COMMON_TAG_GROUPS = 2;
const TABLE = TAG_GROUPS.indexOf('table');
const IN_CODE = 1 << TAG_GROUPS.indexOf('pre code');
const PAGE_CUES = conceptSet('forum', 'forumPost', 'chat', 'wiki', 'seller');
// The score from which a name that no concept covers counts as a cue.
const LEARNT_CUE = 2.6 * ONE;
const MOST_REMEMBERED = 20_000;

/** What a whole lineage says. Names on `html` and `body` describe the page, and are kept apart from the rest. */
export class Context {
  readonly depth: number;
  readonly platform: number;
  readonly pageConcepts: Concepts;
  readonly pagePart: number;
  // From here on: over the element and its ancestors inside the body.
  readonly concepts: Concepts = 0;
  readonly tags: number = 0;
  readonly tables: number = 0;
  readonly announcers: number = 0;
  readonly wholeMost: number = 0;
  readonly partMost: number = 0;
  readonly partLeast: number = 0;
  readonly partSum: number = 0;
  readonly lastNamed: StepFacts | undefined = undefined;
  readonly lastAnnouncing: StepFacts | undefined = undefined;
  readonly announcement: Announcement | null = null;
  readonly announcedAt: number = 0;
  readonly announcingAt: number = 0;
  readonly fixed: ThirdPartyOrigin | undefined = undefined;
  readonly product: ThirdPartyOrigin | undefined = undefined;

  constructor(
    readonly facts: StepFacts,
    readonly parent: Context | undefined,
    site: string,
  ) {
    const depth = (this.depth = (parent?.depth ?? 0) + 1);
    const part = facts.partMost + facts.partLeast;
    this.platform = parent?.platform ?? PLATFORM_KINDS.indexOf(platformKind(site)!);
    this.pageConcepts = (parent?.pageConcepts ?? 0) | (depth > 2 ? 0 : facts.concepts & ANNOUNCING);
    this.pagePart = (parent?.pagePart ?? 0) + (depth > 4 ? 0 : part);
    if (!parent || depth <= 2) return;
    this.concepts = parent.concepts | facts.concepts;
    this.tags = parent.tags | (facts.tagGroup < COMMON_TAG_GROUPS ? 0 : 1 << facts.tagGroup);
    this.tables = parent.tables + (facts.tagGroup === TABLE ? 1 : 0);
    this.announcers = parent.announcers + (facts.company ? 1 : 0);
    this.wholeMost = Math.max(parent.wholeMost, facts.wholeMost);
    this.partMost = Math.max(parent.partMost, facts.partMost);
    this.partLeast = Math.min(parent.partLeast, facts.partLeast);
    this.partSum = parent.partSum + part;
    this.lastNamed = facts.concepts || facts.wholeMost > ONE ? facts : parent.lastNamed;
    this.lastAnnouncing = facts.company ? facts : parent.lastAnnouncing;
    this.announcement = facts.announcement ?? parent.announcement;
    this.announcedAt = facts.announcement ? depth : parent.announcedAt;
    this.announcingAt = facts.company ? depth : parent.announcingAt;
    this.fixed = facts.fixed ?? parent.fixed;
    this.product = facts.product ?? parent.product;
  }

  /** Whose the content is, if it is a third party's at all, where the names leave no doubt. */
  get knownOrigin(): ThirdPartyOrigin | undefined {
    return this.fixed === 'external' ? this.fixed : this.product;
  }

  /** Whether anything here could be a cue. Without one the judge does not lock, whatever its network would guess. */
  get mayBeCued(): boolean {
    const ofPage = this.depth > 2 && (this.platform >= 0 || (this.pageConcepts & PAGE_CUES) !== 0);
    return (
      ofPage ||
      this.announcingAt > 0 ||
      this.announcedAt > 0 ||
      this.wholeMost > LEARNT_CUE ||
      (this.fixed ?? this.product) !== undefined
    );
  }
}

/** Reads each step once, for as long as pages of one site follow each other. */
export class StructureReader {
  private known = new Map<string, StepFacts>();
  private site = '';
  readonly names: NameFacts;

  constructor(readonly vocabulary: Vocabulary) {
    this.names = new NameFacts(vocabulary);
  }

  context(site: string, parent: Context | undefined, step: Step): Context {
    if (!parent && (site !== this.site || this.known.size > MOST_REMEMBERED)) {
      this.known = new Map();
      this.site = site;
    }
    // The names in a sample of code are a highlighter's, such as `comment`.
    const isCode = parent !== undefined && parent.tags & IN_CODE && step.tag === 'span';
    return new Context(this.facts(isCode ? NO_STEP : step), parent, site);
  }

  facts(step: Step): StepFacts {
    let facts = this.known.get(step.key);
    if (!facts) this.known.set(step.key, (facts = new StepFacts(step, this.names)));
    return facts;
  }
}

function addAnnouncement(row: Row, announcement: Announcement | null): void {
  row.addChoice(TOPICS.length, announcement ? TOPICS.indexOf(announcement.topic) : -1);
  row.addChoice(
    LETTER_BANDS.length,
    announcement ? LETTER_BANDS.findIndex((most) => announcement.otherLetters <= most) : -1,
  );
  row.addFlag(announcement?.invites);
}

function addNames(row: Row, facts: StepFacts | undefined): void {
  row.addBits(CONCEPTS.length, facts?.company ?? 0);
  row.addBits(CONCEPTS.length, (facts?.concepts ?? 0) & ~(facts?.company ?? 0));
  row.addChoice(3, facts?.company ? facts.strangeWords : -1);
  row.addFlag(facts?.isBare);
  row.addFlag(facts?.plural);
  row.addFlag(facts?.microdata);
  row.add((facts?.wholeMost ?? 0) / ONE);
  row.add((facts?.wholeSum ?? 0) / ONE);
  row.add((facts?.partMost ?? 0) / ONE);
  row.add((facts?.partLeast ?? 0) / ONE);
}

const fixedChoice = (origin: ThirdPartyOrigin | undefined): number => (origin ? +(origin === 'external') : -1);

export function addStructure(row: Row, context: Context): void {
  const { facts, parent, depth } = context;
  addNames(row, facts);
  // Wrappers between a cue and its text must not hide the cue.
  addNames(row, parent?.lastAnnouncing);
  const between = parent?.lastNamed?.company ? undefined : parent?.lastNamed;
  row.addBits(CONCEPTS.length, between?.concepts ?? 0);
  row.add((between?.wholeSum ?? 0) / ONE);
  row.add((between?.wholeMost ?? 0) / ONE);
  row.addBits(CONCEPTS.length, facts.heads);
  row.addBits(CONCEPTS.length, (parent?.concepts ?? 0) & TELLING);
  row.addBits(CONCEPTS.length, context.pageConcepts);
  row.addChoice(TAG_GROUPS.length, facts.tagGroup);
  row.addBits(TAG_GROUPS.length, parent?.tags ?? 0);
  row.addChoice(PLATFORM_KINDS.length, context.platform);
  addAnnouncement(row, facts.announcement);
  addAnnouncement(row, parent?.announcement ?? null);
  row.addFlag(facts.label !== null);
  row.add(context.announcedAt && 1 / (1 + depth - context.announcedAt));
  row.add(context.announcingAt && 1 / (1 + depth - context.announcingAt));
  row.add(context.announcers);
  row.add(depth - 7);
  row.add(context.tables);
  row.add(facts.names);
  row.addChoice(2, fixedChoice(facts.fixed));
  row.addChoice(2, fixedChoice(context.fixed));
  row.addFlag(context.product !== undefined);
  row.add(facts.wholeLeast / ONE);
  row.add(context.wholeMost / ONE);
  row.add(context.partMost / ONE);
  row.add(context.partLeast / ONE);
  row.add(context.partSum / depth / ONE);
  row.add(context.pagePart / ONE);
}
