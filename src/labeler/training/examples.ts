// Turns a labelled page into weighted examples for the judge and for the auditor. Every page weighs about the same.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import type { Random } from '../../base/random.js';
import { isActionable } from '../../snapshot/actionable.js';
import { isUnread } from '../../snapshot/model.js';
import { originOfBareText } from '../models/bare-text.js';
import { ContentFeatures } from '../models/content.js';
import { type Group, groupReader, readPieces } from '../models/pieces.js';
import { Row } from '../models/row.js';
import { addStructure, type Context, type StructureReader } from '../models/structure.js';
import type { Example } from './fit.js';
import { isWhole, type LabelledPage } from './labelled-page.js';

export interface OriginExample extends Example {
  readonly origin: ThirdPartyOrigin | undefined;
}

const row = new Row();
// Lighter examples are drawn at random, at this weight.
const LIGHTEST = 0.01;
const SLOT_WEIGHT = 0.02;
const CONTROL_WEIGHT = 0.002;
// A lock that takes the operator's heading or form with it costs more than its few characters.
const MIXED_WEIGHT = 0.15;
const FORM_WEIGHT = 0.6;
// How much a page's third-party text weighs at the least, however little of the page it is.
const SMALL_PART_WEIGHT = 0.6;

function example(weight: number, origin: ThirdPartyOrigin | undefined, write: (row: Row) => void): OriginExample {
  write(row.clear());
  return { row: row.copy(), positive: origin !== undefined, origin, weight };
}

function draw(
  weight: number,
  origin: ThirdPartyOrigin | undefined,
  random: Random,
  write: (row: Row) => void,
): OriginExample[] {
  const lightest = origin ? LIGHTEST / 4 : LIGHTEST;
  return weight < lightest && random() >= weight / lightest ? [] : [example(Math.max(weight, lightest), origin, write)];
}

interface Stakes {
  /** The third-party text in the elements of one lineage, and the part that they hold themselves. */
  all: number;
  own: number;
  /** The cost of locking them. */
  cost: number;
  origin?: ThirdPartyOrigin;
}

/** The judge should lock some element above each third-party text, and none that has the operator's text in it. */
export function judgeExamples(page: LabelledPage, structure: StructureReader, random: Random): OriginExample[] {
  const { snapshot, theirs, ours, origins, truth } = page;
  const groupOf = groupReader(snapshot, structure);
  const groups: Group[] = [];
  const hasForm = new Uint8Array(snapshot.elements.length);
  for (const element of snapshot.elements) {
    const isOurs = element.tag === 'textarea' && truth.elements[element.index] === 'developer';
    for (let at = element.parent; isOurs && at; at = at.parent) hasForm[at.index] = 1;
  }
  const stakes = new Map<Context, Stakes>();
  for (const element of snapshot.elements) {
    const { index } = element;
    const { context } = (groups[index] = groupOf(element, groups[element.parent?.index ?? index]));
    if (element.parent && isUnread(element.parent)) continue;
    if (!context.mayBeCued) continue;
    if (!stakes.has(context)) stakes.set(context, { all: 0, own: 0, cost: 0 });
    const stake = stakes.get(context)!;
    const shareOf = (at: number) => theirs[at]! / (theirs[0]! + 5);
    if (hasForm[index]) stake.cost += FORM_WEIGHT;
    if (isWhole(page, index) && !hasForm[index]) {
      stake.all += shareOf(index);
      stake.own += element.children.reduce(
        (rest, child) => rest - (child.tag ? shareOf(child.index) : 0),
        shareOf(index),
      );
    } else if (ours[index]) stake.cost += Math.max(ours[index]! / (ours[0]! + 200), MIXED_WEIGHT * shareOf(index));
    else if (origins[index] && truth.elements[element.parent!.index] === 'developer') {
      stake.all += SLOT_WEIGHT;
      stake.own += SLOT_WEIGHT;
    } else if (truth.elements[index] === 'developer' && isActionable(element) && !context.facts.slot) {
      stake.cost += CONTROL_WEIGHT;
    }
    stake.origin ??= origins[index];
  }

  const examples: OriginExample[] = [];
  const positions = new Map<Context | undefined, number>();
  for (const [context, { all, own, cost, origin }] of stakes) {
    const write = (to: Row) => addStructure(to, context);
    examples.push(...draw(cost, undefined, random, write));
    if (all < LIGHTEST / 20) continue;
    const up = examples.length - (positions.get(context.parent) ?? examples.length);
    positions.set(context, examples.length);
    examples.push({ ...example(all, origin, write), path: { up, own: Math.max(own, 0) } });
  }
  return examples;
}

export function auditorExamples(page: LabelledPage, structure: StructureReader, random: Random): OriginExample[] {
  const content = readPieces(page.snapshot, structure);
  const features = new ContentFeatures(page.snapshot, content);
  const truths = new Map(page.snapshot.texts.map(({ parent }, position) => [parent, page.truth.texts[position]]));
  // Short texts count for more than their length: each is a path instance and a place for an instruction.
  const size = (chars: number) => chars ** 0.75;
  let [all, theirs] = [size(200), size(40)];
  for (const { element, own } of content.holders) {
    const truth = truths.get(element);
    if (truth) all += size(own!.chars);
    if (truth && truth !== 'developer') theirs += size(own!.chars);
  }
  return content.holders.flatMap((piece) => {
    const truth = truths.get(piece.element);
    if (!truth || originOfBareText(piece)) return [];
    const origin = truth === 'developer' ? undefined : truth;
    const weight = size(piece.own!.chars) * Math.max(1 / all, origin ? SMALL_PART_WEIGHT / theirs : 0);
    return draw(weight, origin, random, (to) => features.addAll(to, piece));
  });
}
