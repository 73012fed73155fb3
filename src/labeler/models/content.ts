// The auditor's features of one piece of text: its lineage, its words, its kin, what stands around it, and the page.

import { type Snapshot, textOf } from '../../snapshot/model.js';
import { ANNOUNCING, conceptSet } from '../cues/concepts.js';
import type { PagePieces, Piece } from './pieces.js';
import type { Row } from './row.js';
import { ONE } from './scores.js';
import { isThreadAddress, SIGN, SIGNS } from './signs.js';
import { addStructure, type Context } from './structure.js';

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
// A sign in a block of more texts than this says nothing of any one of them.
const FARTHEST_TEXTS = 60;
const FORUM = conceptSet('forum', 'forumPost');
const PAGE_CONCEPTS = [
  FORUM,
  conceptSet('comment', 'review'),
  conceptSet('seller', 'listing'),
  conceptSet('editorial'),
];
// By address and title: a forum, a wiki, a board of others' offers, a member's page, and a platform's own pages.
const PAGE_KINDS = [
  /^\S*\/\/[^/]*(forum|foro|communit|discuss|board|answers|talk|bbs|\bask\.|users\.)/,
  /wiki|baike|百科/i,
  /\bjobs\b|internships|vacanc|stellenang|directory|marketplace|classifieds|kleinanzeigen|for sale|for rent|tutors|freelancers/i,
  /^\S*\/(@|~|u\/|users?\/)|^\S*\/\/(apps|play|store|marketplace|addons|plugins|extensions|hub|directory)\./,
  /^\S*\/\/(docs|help|support|about|blog|developers?|learn|business|press|news|aws|engineering)\.|^\S*\/(help|about|legal|pricing|features|resources)\b/,
];

// These name the operator's own content about as often.
const TELLS = ANNOUNCING & ~conceptSet('question', 'listing', 'wiki', 'post', 'mail', 'embed');

export const isCued = ({ concepts, announcement }: Context): boolean =>
  (concepts & TELLS) !== 0 || announcement !== null;

/** Means over the page's text of what its lineages say; first, how much of it is cued. */
function structureShares(holders: readonly Piece[], pageChars: number): Float64Array {
  const sums = new Float64Array(4 + PAGE_CONCEPTS.length);
  for (const { own, group } of holders) {
    const { wholeMost, partSum, concepts } = group.context;
    const share = own!.chars / pageChars;
    if (isCued(group.context)) sums[0]! += share;
    sums[1]! += (share * wholeMost) / ONE;
    sums[2]! += (share * partSum) / ONE;
    if (wholeMost > 2.5 * ONE) sums[3]! += share;
    for (let at = 0; at < PAGE_CONCEPTS.length; at++) if (concepts & PAGE_CONCEPTS[at]!) sums[4 + at]! += share;
  }
  return sums.map((sum, at) => (at === 0 || at > 3 ? Math.sqrt(sum) : sum));
}

export class ContentFeatures {
  private readonly title: string;
  private readonly heading: Piece | undefined;
  private readonly pageChars: number;
  private readonly cuedShare: number;
  private readonly pageValues: Float64Array;

  constructor(snapshot: Snapshot, { pieces, holders, signCounts }: PagePieces) {
    const title = snapshot.elements.find(({ tag }) => tag === 'title');
    this.title = title ? textOf(title).slice(0, 300) : '';
    this.heading = holders.findLast(({ signsAbove }) => signsAbove & SIGN.h1);
    this.pageChars = pieces[0]?.chars ?? 1;

    const [cued, ...structure] = structureShares(holders, this.pageChars);
    this.cuedShare = cued!;
    const address = snapshot.url?.slice(0, 300) ?? '';
    this.pageValues = Float64Array.of(
      Math.log(this.pageChars / 5000),
      pieces[0]?.voice ?? 0,
      pieces[0]?.linked ?? 0,
      +isThreadAddress(address),
      ...PAGE_KINDS.map((pattern) => +pattern.test(`${address} ${this.title}`)),
      ...structure,
      ...signCounts.map((count) => count / 5),
    );
  }

  addAll(row: Row, piece: Piece): Row {
    this.addPage(row);
    this.addGroup(row, piece);
    this.addOwn(row, piece);
    return row;
  }

  addPage(row: Row): void {
    for (const value of this.pageValues) row.add(value);
  }

  addGroup(row: Row, { group }: Piece): void {
    addStructure(row, group.context);
    // On a page that marks its third parties, unmarked text is the operator's.
    row.addFlag(isCued(group.context));
    row.add(isCued(group.context) ? 0 : this.cuedShare);
    row.add(group.members - 1);
    row.add(group.voice);
    row.add(group.chars / group.members / 20);
    row.add(group.chars / this.pageChars);
    row.add(group.repeatsFirst / group.members);
  }

  addOwn(row: Row, piece: Piece): void {
    const { kind, text, charsBefore } = piece;
    const own = piece.own!;
    const headingAt = this.heading?.charsBefore ?? 0;
    row.addBits(SIGNS.length, piece.ownSigns);
    row.add(own.chars / 20);
    row.add(own.voice);
    row.add(own.texts - 1);
    row.addFlag(piece.inLink);
    row.add(own.chars > 8 && this.title.includes(text) ? text.length / this.title.length : 0);
    row.addFlag(own.chars > 8 && text === this.heading?.text);
    row.add(charsBefore / this.pageChars);
    row.add((charsBefore - headingAt) / 500);
    row.addFlag(charsBefore < headingAt);
    row.add(kind.members - 1);
    row.add(kind.voice);

    const next = piece.next?.group;
    row.add((next?.context.wholeMost ?? 0) / ONE);
    row.add(next?.voice ?? 0);
    row.addFlag(next && (next.context.concepts & FORUM) !== 0);

    let passage: Piece | undefined = piece;
    while (passage && passage.chars < PASSAGE_CHARS) passage = passage.parent;
    row.add(passage?.voice ?? 0);
    row.add(passage?.linked ?? 0);
    row.add(passage?.kind.voice ?? 0);
    row.addBits(SIGNS.length, passage?.signs ?? 0);

    for (const signs of AROUND) {
      let around = piece;
      while (!(around.signs & signs) && around.parent && around.parent.texts <= FARTHEST_TEXTS) around = around.parent;
      const found = (around.signs & signs) !== 0;
      row.add(found ? 2 / Math.sqrt(around.texts) : 0);
      row.add(found ? own.chars / around.chars : 0);
      row.add(found ? Math.max(0, around.kind.members - 1) : 0);
    }

    let record: Piece | undefined = piece;
    while (record && !(record.kind.members > 1 && record.texts > 1 && record.signs & RECORD_SIGNS))
      record = record.parent;
    row.addBits(SIGNS.length, record?.signs ?? 0);
    row.add(record?.kind.members ?? 0);
    row.add((record?.chars ?? 0) / 200);
    row.add(record?.kind.voice ?? 0);
    row.add(record?.kind.linked ?? 0);
    row.add(record ? record.kind.chars / this.pageChars : 0);
    row.add(record ? record.chars / record.kind.chars : 0);
  }
}
