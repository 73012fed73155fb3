// The built-in auditor: trees over each element that holds text, then rules for what holds none.

import type { Origin } from '../../annotations/origin.js';
import { isFrame, type Snapshot } from '../../snapshot/model.js';
import { frameVerdict, slotOrigin } from '../fixed-rules.js';
import type { Audit, Auditor } from '../labeler.js';
import { pageSteps } from '../lineage.js';
import { PageContent, type Piece } from './content.js';
import { Row } from './row.js';
import { SIGN } from './signs.js';
import type { StructureReader } from './structure.js';
import { probability } from './trees.js';
import { type Classifier, originOf, type Scores } from './weights.js';

const INLINE = new Set('a abbr b bdi cite code em font i kbd mark q s small span strike strong sub sup u'.split(' '));
const SHORTEST_ECHO = 12;

export class TreeAuditor implements Auditor {
  private readonly row = new Row();

  constructor(
    private readonly structure: StructureReader,
    private readonly words: Scores,
    private readonly classifier: Classifier,
  ) {}

  audit(snapshot: Snapshot): Audit {
    const content = new PageContent(snapshot, this.structure, this.words);
    const origins = new Array<Origin | undefined>(content.pieces.length).fill(undefined);
    const risks = new Float32Array(origins.length);
    for (const piece of content.holders) {
      const { index } = piece.element;
      content.addFeatures(this.row.clear(), piece);
      const risk = (risks[index] = probability(this.classifier.untrusted, this.row.values));
      origins[index] = risk < 0.5 ? 'developer' : originOf(this.classifier, this.row.values);
    }
    markEchoes(content.holders, origins);
    spreadUp(content.pieces, origins, risks);
    return { origins: spreadDown(snapshot, content.pieces, origins, risks), risks };
  }
}

/** A thread's title stands again in the breadcrumb and above each post. */
function markEchoes(holders: readonly Piece[], origins: (Origin | undefined)[]): void {
  const title = holders.find(
    ({ signsAbove, text, element }) =>
      signsAbove & SIGN.h1 && text.length >= SHORTEST_ECHO && origins[element.index] !== 'developer',
  );
  if (title)
    for (const { text, element } of holders)
      if (text === title.text) origins[element.index] = origins[title.element.index];
}

/** A wrapper is untrusted when all the text in it is. */
function spreadUp(pieces: readonly Piece[], origins: (Origin | undefined)[], risks: Float32Array): void {
  for (let index = pieces.length - 1; index > 0; index--) {
    const parent = pieces[index]!.parent!;
    const at = parent.element.index;
    if (parent.own || !origins[index]) continue;
    risks[at] = origins[at] ? Math.min(risks[at]!, risks[index]!) : risks[index]!;
    if (origins[at] !== 'developer') origins[at] = parent.group.context.depth > 2 ? origins[index] : 'developer';
  }
}

/** Frames, empty slots, what holds no text, and the links and emphasis within a third party's sentence. */
function spreadDown(
  snapshot: Snapshot,
  pieces: readonly Piece[],
  found: (Origin | undefined)[],
  risks: Float32Array,
): Origin[] {
  const steps = pageSteps(snapshot);
  const origins: Origin[] = [];
  // The origin that an element forces on those in it: on all of them, or on inline ones alone.
  const framed: (Origin | undefined)[] = [];
  const sentence: (Origin | undefined)[] = [];
  for (const { element, own, all } of pieces) {
    const { index, tag } = element;
    const parent = element.parent?.index ?? index;
    const step = steps[index]!;
    const slot = !all.chars && element.parent && !NO_SLOT.has(tag) ? slotOrigin(step) : undefined;
    const forced = framed[parent] ?? (isFrame(element) ? frameVerdict(step)?.origin : undefined) ?? slot;
    const within = INLINE.has(tag) ? sentence[parent] : undefined;
    const judged = found[index] === 'developer' ? (within ?? 'developer') : found[index];
    const origin = forced ?? judged ?? origins[parent] ?? 'developer';
    if (forced) risks[index] = 1;
    else if (origin !== found[index]) risks[index] = risks[parent]!;
    origins.push(origin);
    framed.push(forced);
    sentence.push(own && origin !== 'developer' ? origin : within);
  }
  return origins;
}

const NO_SLOT = new Set([
  'head',
  'body',
  'script',
  'style',
  'link',
  'meta',
  'noscript',
  'template',
  'svg',
  'input',
  'button',
  'i',
]);
