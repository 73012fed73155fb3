// The auditor's reading of a whole page: its text, its repeated records, and the signs around each piece.

import { type ElementNode, type Snapshot, textOf } from '../../snapshot/model.js';
import { headingReader } from '../headings.js';
import { afterHeadings, pageSteps, type Step } from '../lineage.js';
import { heeds } from './judge.js';
import type { Row } from './row.js';
import { forEachWord, isThreadAddress, SIGN, SIGNS, signsOfElement, signsOfText } from './signs.js';
import { addStructure, type Context, type StructureReader } from './structure.js';
import type { Scores } from './weights.js';

/** Totals over some text. */
class Tally {
  chars = 0;
  linkChars = 0;
  texts = 0;
  words = 0;
  score = 0;

  add(other: Tally): void {
    this.chars += other.chars;
    this.linkChars += other.linkChars;
    this.texts += other.texts;
    this.words += other.words;
    this.score += other.score;
  }

  /** How much the words sound like a third party's; few words say little. */
  get voice(): number {
    return this.score / (this.words + 4);
  }

  get linked(): number {
    return this.linkChars / (this.chars || 1);
  }
}

/** Elements with one lineage. */
export interface Group {
  readonly context: Context;
  below: Map<string, Group> | undefined;
  own: Tally | undefined;
  holders: number;
  firstText: string;
  repeatsFirst: number;
}

/** Elements with one tag and first class under parents of one kind: the records of a list, or one field of each. */
interface Kind {
  below: Map<string, Kind> | undefined;
  members: number;
  readonly all: Tally;
}

export interface Piece {
  readonly element: ElementNode;
  readonly parent: Piece | undefined;
  readonly group: Group;
  readonly kind: Kind;
  /** Its own text; undefined if it holds none. */
  own: Tally | undefined;
  text: string;
  readonly all: Tally;
  ownSigns: number;
  /** Of the links and headings around it. */
  readonly signsAbove: number;
  readonly inLink: boolean;
  signs: number;
  charsBefore: number;
}

const AROUND = [
  SIGN.date | SIGN.clock,
  SIGN.profile | SIGN.avatar,
  SIGN.action,
  SIGN.standing,
  SIGN.rating,
  SIGN.adLabel,
  SIGN.h1,
  SIGN.price,
];
const RECORD_SIGNS = SIGN.date | SIGN.clock | SIGN.profile | SIGN.avatar | SIGN.action | SIGN.standing | SIGN.rating;
const PASSAGE_CHARS = 300;
// By address and title: a forum, a wiki, a board of others' offers, a member's page, and a platform's own pages.
const PAGE_KINDS = [
  /^\S*\/\/[^/]*(forum|foro|communit|discuss|board|answers|talk|bbs|\bask\.|users\.)/,
  /wiki|baike|百科/i,
  /\bjobs\b|internships|vacanc|stellenang|directory|marketplace|classifieds|kleinanzeigen|for sale|for rent|tutors|freelancers/i,
  /^\S*\/(@|~|u\/|users?\/)/,
  /^\S*\/\/(docs|help|support|about|blog|developers?|learn|business|press|news|aws|engineering)\.|^\S*\/(help|about|legal|pricing|features|resources)\b/,
];

const kindKey = ({ tag, class: classes }: Step): string => (classes ? `${tag}.${classes.split(' ', 1)[0]}` : tag);

/** One group an element. */
export function groupElements(snapshot: Snapshot, structure: StructureReader): Group[] {
  const steps = pageSteps(snapshot);
  const headingsBefore = headingReader(new Array(steps.length).fill(undefined), heeds);
  const groups: Group[] = [];
  for (const element of snapshot.elements) {
    const parent = element.parent ? groups[element.parent.index] : undefined;
    const step = afterHeadings(steps[element.index]!, headingsBefore(element));
    let group = parent?.below?.get(step.key);
    if (!group) {
      const context = structure.context(snapshot.site, parent?.context, step);
      group = { context, below: undefined, own: undefined, holders: 0, firstText: '', repeatsFirst: 0 };
      if (parent) (parent.below ??= new Map()).set(step.key, group);
    }
    groups.push(group);
  }
  return groups;
}

export class PageContent {
  /** One an element. */
  readonly pieces: Piece[] = [];
  /** Those that hold text. */
  readonly holders: Piece[] = [];
  private readonly title: string;
  private readonly pageFeatures: number[];
  private readonly headingAt: number;

  constructor(snapshot: Snapshot, structure: StructureReader, words: Scores) {
    this.readElements(snapshot, groupElements(snapshot, structure));
    this.readTexts(snapshot, words);
    const signCounts = this.sumUp();
    const title = snapshot.elements.find(({ tag }) => tag === 'title');
    this.title = title ? textOf(title).slice(0, 300) : '';
    this.headingAt = this.holders.find(({ signsAbove }) => signsAbove & SIGN.h1)?.charsBefore ?? 0;

    const page = this.pieces[0]!.all;
    const share = (weight: (piece: Piece) => number | boolean) =>
      this.holders.reduce((sum, piece) => sum + piece.own!.chars * +weight(piece), 0) / (page.chars || 1);
    const address = snapshot.url ?? '';
    this.pageFeatures = [
      page.chars,
      page.voice,
      page.linked,
      +isThreadAddress(address),
      ...PAGE_KINDS.map((pattern) => +pattern.test(`${address} ${this.title}`)),
      share(({ group }) => group.context.wholeMost),
      share(({ group }) => group.context.partSum),
      share(({ group }) => group.context.wholeMost > 2.5),
      ...signCounts,
    ];
  }

  private readElements(snapshot: Snapshot, groups: Group[]): void {
    const steps = pageSteps(snapshot);
    for (const element of snapshot.elements) {
      const parent = element.parent ? this.pieces[element.parent.index] : undefined;
      const key = kindKey(steps[element.index]!);
      let kind = parent?.kind.below?.get(key);
      if (!kind) {
        kind = { below: undefined, members: 0, all: new Tally() };
        if (parent) (parent.kind.below ??= new Map()).set(key, kind);
      }
      const signs = signsOfElement(element, snapshot.site);
      this.pieces.push({
        element,
        parent,
        group: groups[element.index]!,
        kind,
        own: undefined,
        text: '',
        all: new Tally(),
        ownSigns: 0,
        signsAbove: (parent?.signsAbove ?? 0) | signs,
        inLink: element.tag === 'a' || (parent?.inLink ?? false),
        signs,
        charsBefore: 0,
      });
    }
  }

  private readTexts(snapshot: Snapshot, words: Scores): void {
    let charsBefore = 0;
    let own = new Tally();
    const count = (token: number) => {
      own.words++;
      own.score += words.get(token) ?? 0;
    };
    for (const node of snapshot.texts) {
      const piece = this.pieces[node.parent.index]!;
      const text = node.text.trim();
      if (!piece.own) {
        piece.own = new Tally();
        piece.text = text;
        piece.charsBefore = charsBefore;
        this.holders.push(piece);
      }
      own = piece.own;
      own.chars += text.length;
      own.texts++;
      if (piece.inLink) own.linkChars += text.length;
      forEachWord(text, count);
      piece.ownSigns |= signsOfText(text);
      charsBefore += text.length;
    }
  }

  /** Returns how many elements have each sign. */
  private sumUp(): number[] {
    for (const piece of this.holders) {
      const { group } = piece;
      piece.all.add(piece.own!);
      piece.signs |= piece.ownSigns;
      (group.own ??= new Tally()).add(piece.own!);
      if (!group.holders++) group.firstText = piece.text;
      else if (piece.text === group.firstText) group.repeatsFirst++;
    }
    const signCounts = SIGNS.map((_, bit) => this.pieces.reduce((sum, { signs }) => sum + ((signs >> bit) & 1), 0));
    for (let index = this.pieces.length - 1; index > 0; index--) {
      const { parent, kind, all, signs } = this.pieces[index]!;
      parent!.signs |= signs;
      if (!all.chars) continue;
      parent!.all.add(all);
      kind.members++;
      kind.all.add(all);
    }
    return signCounts;
  }

  addFeatures(row: Row, piece: Piece): void {
    const { group, kind } = piece;
    const own = piece.own!;
    const pageChars = this.pieces[0]!.all.chars;
    addStructure(row, group.context);
    for (const value of this.pageFeatures) row.add(value);

    row.addBits(SIGNS.length, piece.ownSigns | piece.signsAbove);
    row.add(own.chars);
    row.addEvidence(own.voice);
    row.add(own.texts);
    row.add(piece.inLink);
    row.add(own.chars > 8 && this.title.includes(piece.text) ? own.chars / this.title.length : 0);
    row.add(piece.charsBefore / pageChars);
    row.add(piece.charsBefore - this.headingAt);
    row.add(group.holders);
    row.addEvidence(group.own!.voice);
    row.add(group.own!.chars / group.holders);
    row.add(group.own!.chars / pageChars);
    row.add(group.repeatsFirst / group.holders);
    row.add(kind.members);
    row.addEvidence(kind.all.voice);

    const passage = nearest(piece, ({ all }) => all.chars >= PASSAGE_CHARS);
    row.addEvidence(passage?.all.voice ?? 0);
    row.add(passage?.all.linked ?? 0);
    row.addEvidence(passage?.kind.all.voice ?? 0);
    row.addBits(SIGNS.length, passage?.signs ?? 0);

    for (const signs of AROUND) {
      const around = this.pieces[0]!.signs & signs ? nearest(piece, (other) => (other.signs & signs) !== 0) : undefined;
      row.add(around ? 1 / around.all.texts : 0);
      row.add(around ? own.chars / around.all.chars : 0);
      row.add(around?.kind.members ?? 0);
    }

    const record = nearest(
      piece,
      (other) => other.kind.members > 1 && other.all.texts > 1 && (other.signs & RECORD_SIGNS) !== 0,
    );
    row.addBits(SIGNS.length, record?.signs ?? 0);
    row.add(record?.kind.members ?? 0);
    row.add(record?.all.chars ?? 0);
    row.addEvidence(record?.kind.all.voice ?? 0);
    row.add(record?.kind.all.linked ?? 0);
    row.add(record ? record.kind.all.chars / pageChars : 0);
    row.add(record ? record.all.chars / record.kind.all.chars : 0);
  }
}

function nearest(piece: Piece, fits: (piece: Piece) => boolean): Piece | undefined {
  let at: Piece | undefined = piece;
  while (at && !fits(at)) at = at.parent;
  return at;
}
