// The auditor's reading of a whole page: its text, its repeated records, and the signs in each part of it.

import type { ElementNode, Snapshot } from '../../snapshot/model.js';
import { isAnnouncement } from '../cues/phrases.js';
import { readWords, WORDS } from '../cues/tokens.js';
import { headingReader } from '../headings.js';
import { afterHeadings, pageSteps, type Step } from '../lineage.js';
import { entryOf, firstScore, ONE } from './scores.js';
import { SIGN, SIGNS, signsOfElement, signsOfText } from './signs.js';
import type { Context, StructureReader } from './structure.js';

/** Totals over some text. */
export class Tally {
  /** How many elements were added up. */
  members = 0;
  chars = 0;
  linkChars = 0;
  texts = 0;
  words = 0;
  score = 0;

  add(other: Tally): void {
    this.members++;
    this.chars += other.chars;
    this.linkChars += other.linkChars;
    this.texts += other.texts;
    this.words += other.words;
    this.score += other.score;
  }

  /** How much the words sound like a third party's; few words say little. */
  get voice(): number {
    return this.score / ONE / (this.words + 4);
  }

  get linked(): number {
    return this.linkChars / (this.chars || 1);
  }
}

/** The text that the elements of one lineage hold themselves. */
export class Group extends Tally {
  below: Map<string, Group> | undefined = undefined;
  firstText = '';
  repeatsFirst = 0;
  /** The signs of a member that the auditor found to be plainly the operator's. */
  plainSigns = -1;
  /** Where the scorer keeps its work on the group, once it has any. */
  sumsAt = 0;

  constructor(readonly context: Context) {
    super();
  }
}

/** The text in elements of one tag and first class under parents of one kind: a list's records, or a field of each. */
class Kind extends Tally {
  below: Map<string, Kind> | undefined = undefined;
}

/** An element with text in it, and the totals of that text. */
export class Piece extends Tally {
  /** The text that it holds itself, and the first run of that. */
  own: Tally | undefined = undefined;
  text = '';
  /** Those of its own text and of the links and headings around it. */
  ownSigns: number;
  readonly inLink: boolean;
  /** Those of its children that hold no text. */
  muteSigns = 0;
  charsBefore = 0;
  /** The next piece that holds a sentence: what a title or a name belongs to. */
  next: Piece | undefined = undefined;

  constructor(
    readonly element: ElementNode,
    readonly parent: Piece | undefined,
    readonly group: Group,
    readonly kind: Kind,
    readonly signsAbove: number,
    /** Those of everything in it. */
    public signs: number,
  ) {
    super();
    this.ownSigns = signsAbove;
    this.inLink = element.tag === 'a' || (parent?.inLink ?? false);
  }
}

export interface PagePieces {
  /** In document order. */
  readonly pieces: readonly Piece[];
  /** Those that hold text themselves, in the order of that text. */
  readonly holders: readonly Piece[];
  /** How often each of `SIGNS` occurs. */
  readonly signCounts: readonly number[];
}

const SENTENCE_CHARS = 35;

/** Returns a function that gives an element's group. Call it in document order, for any set closed under parents. */
export function groupReader(
  snapshot: Snapshot,
  structure: StructureReader,
): (element: ElementNode, parent?: Group) => Group {
  const steps = pageSteps(snapshot);
  const headingsBefore = headingReader(snapshot, new Array(steps.length).fill(undefined), isAnnouncement);
  return (element, parent) => {
    const step = afterHeadings(steps[element.index]!, headingsBefore(element));
    let group = parent?.below?.get(step.key);
    if (!group) {
      group = new Group(structure.context(snapshot.site, parent?.context, step));
      if (parent) (parent.below ??= new Map()).set(step.key, group);
    }
    return group;
  };
}

function kindOf(step: Step, { context }: Group, parent: Piece | undefined): Kind {
  const space = step.class.indexOf(' ');
  const name = space < 0 ? step.class || step.tag : step.class.slice(0, space);
  // A sponsored card is not of a kind with the cards around it.
  const apart = context.facts.announcement?.topic ?? context.facts.fixed;
  const key = apart ? `${name} ${apart}` : name;
  let kind = parent?.kind.below?.get(key);
  if (!kind) {
    kind = new Kind();
    if (parent) (parent.kind.below ??= new Map()).set(key, kind);
  }
  return kind;
}

export function readPieces(snapshot: Snapshot, structure: StructureReader): PagePieces {
  const { elements, texts, site } = snapshot;
  const steps = pageSteps(snapshot);
  const groupOf = groupReader(snapshot, structure);
  const signCounts = SIGNS.map(() => 0);
  if (!texts.length) return { pieces: [], holders: [], signCounts };
  function counted(signs: number): number {
    for (let rest = signs; rest; rest &= rest - 1) signCounts[31 - Math.clz32(rest & -rest)]!++;
    return signs;
  }

  const hasText = new Uint8Array(elements.length);
  for (const { parent } of texts)
    for (let at: ElementNode | null = parent; at && !hasText[at.index]; at = at.parent) hasText[at.index] = 1;

  const pieces: Piece[] = [];
  // By element: its piece, or that of the nearest ancestor that has one.
  const nearest = new Array<Piece | undefined>(elements.length).fill(undefined);
  for (const element of elements) {
    const { index } = element;
    const parent = element.parent ? nearest[element.parent.index] : undefined;
    const signs = counted(signsOfElement(element, site));
    nearest[index] = parent;
    if (!hasText[index]) {
      parent!.signs |= signs;
      parent!.muteSigns |= signs;
    } else {
      const above = (parent?.signsAbove ?? 0) | signs;
      const group = groupOf(element, parent?.group);
      pieces.push(
        (nearest[index] = new Piece(element, parent, group, kindOf(steps[index]!, group, parent), above, signs)),
      );
    }
  }

  const holders: Piece[] = [];
  let charsBefore = 0;
  for (const node of texts) {
    const piece = nearest[node.parent.index]!;
    const text = node.text.trim();
    if (!piece.own) {
      piece.own = new Tally();
      piece.text = text;
      piece.charsBefore = charsBefore;
      holders.push(piece);
    }
    const { own } = piece;
    own.chars += text.length;
    own.texts++;
    if (piece.inLink) own.linkChars += text.length;
    const words = readWords(text);
    own.words += words;
    for (let at = 0; at < words; at++) own.score += firstScore(entryOf(structure.vocabulary.words, WORDS[at]!));
    const signs = counted(signsOfText(text));
    piece.ownSigns |= signs;
    piece.signs |= signs;
    charsBefore += text.length;
  }
  sumUp(pieces, holders);
  return { pieces, holders, signCounts };
}

function sumUp(pieces: readonly Piece[], holders: readonly Piece[]): void {
  let next: Piece | undefined;
  for (const piece of holders.toReversed()) {
    const { group, text } = piece;
    piece.add(piece.own!);
    if (!group.members) group.firstText = text;
    else if (text === group.firstText) group.repeatsFirst++;
    group.add(piece.own!);
    piece.next = next;
    if (piece.own!.chars >= SENTENCE_CHARS && !piece.inLink && text !== next?.text) next = piece;
  }
  for (let at = pieces.length - 1; at > 0; at--) {
    const piece = pieces[at]!;
    // The label in a named ad says nothing of what stands around that ad.
    piece.parent!.signs |= piece.group.context.facts.fixed === 'external' ? piece.signs & ~SIGN.adLabel : piece.signs;
    piece.parent!.add(piece);
    piece.kind.add(piece);
  }
}
