// The built-in auditor: a network over each element that holds text, then rules for what holds none.

import type { Origin } from '../../annotations/origin.js';
import type { Snapshot } from '../../snapshot/model.js';
import { conceptSet } from '../cues/concepts.js';
import type { Audit, Auditor } from '../labeler.js';
import { pageSteps } from '../lineage.js';
import { inLabelledAds, isOnlyFramedByAds } from './ads.js';
import { originOfBareText } from './bare-text.js';
import { ContentFeatures, isCued } from './content.js';
import { PageScorer } from './page-scorer.js';
import { type Piece, readPieces } from './pieces.js';
import { Row } from './row.js';
import { SIGN } from './signs.js';
import { TAG_GROUPS } from './step-facts.js';
import type { StructureReader } from './structure.js';
import { type Classifier, originIfNoAd, originOf } from './weights.js';

const INLINE = new Set('a abbr b bdi cite code em font i kbd mark q s small span strike strong sub sup u'.split(' '));
const NO_SLOT = new Set(['html', 'body', 'input', 'button', 'i']);
// A known product's name settles the matter, except in a form, which may be the operator's.
const IN_FORM = 1 << TAG_GROUPS.indexOf('form fieldset');
const SHORTEST_ECHO = 12;
const BREADCRUMB = conceptSet('breadcrumb');
// Once one short text of a lineage is this plainly the operator's, so are those like it: the rest of a menu.
const PLAIN_RISK = 0.02;
const LONGEST_MENU_ENTRY = 60;
// Posts give themselves away. An ad or a listing that nothing announces looks like the operator's teaser or product,
// and below this risk it mostly is one.
const SURE_RISK = 0.8;

/** By element; undefined where there is no text. */
type Found = (Origin | undefined)[];

export class TrainedAuditor implements Auditor {
  private readonly row = new Row();
  private readonly scorer: PageScorer;

  constructor(
    private readonly structure: StructureReader,
    private readonly classifier: Classifier,
  ) {
    this.scorer = new PageScorer(classifier.untrusted);
  }

  audit(snapshot: Snapshot): Audit {
    const page = readPieces(snapshot, this.structure);
    const features = new ContentFeatures(snapshot, page);
    const found: Found = new Array(snapshot.elements.length).fill(undefined);
    const risks = new Float32Array(found.length);
    this.scorer.begin(features, page.holders.length);
    for (const piece of page.holders) {
      const { element, group, ownSigns } = piece;
      const announced = originOfBareText(piece);
      found[element.index] = announced ?? 'developer';
      if (announced) {
        risks[element.index] = 0.5;
        continue;
      }
      if (group.plainSigns === ownSigns && piece.own!.chars <= LONGEST_MENU_ENTRY) continue;
      const floor = group.context.product && !(group.context.tags & IN_FORM) ? 0.5 : 0;
      const risk = (risks[element.index] = Math.max(floor, this.scorer.risk(features, piece)));
      if (risk < PLAIN_RISK) group.plainSigns = ownSigns;
      if (risk < 0.5) continue;
      const row = () => features.addAll(this.row.clear(), piece);
      const { context } = group;
      const origin = isOnlyFramedByAds(piece, page.pieces[0]!)
        ? (context.product ?? originIfNoAd(this.classifier, row()))
        : (context.knownOrigin ?? originOf(this.classifier, row()));
      const isGuess = origin !== 'user' && context.platform < 0 && !context.knownOrigin && !isCued(context);
      if (!isGuess || risk >= SURE_RISK) found[element.index] = origin;
    }
    markEchoes(page.holders, found, risks);
    for (const { element } of inLabelledAds(page.holders)) {
      found[element.index] = 'external';
      risks[element.index] = Math.max(risks[element.index]!, 0.5);
    }
    spreadUp(page.pieces, found, risks);
    return { origins: this.spreadDown(snapshot, page.holders, found, risks), risks };
  }

  /** Frames, empty slots, what holds no text, and the links and emphasis within a third party's sentence. */
  private spreadDown(snapshot: Snapshot, holders: readonly Piece[], found: Found, risks: Float32Array): Origin[] {
    const { elements } = snapshot;
    const steps = pageSteps(snapshot);
    const origins = new Array<Origin>(elements.length).fill('developer');
    const inSentence = new Uint8Array(elements.length);
    for (const { element } of holders) inSentence[element.index] = +(found[element.index] !== 'developer');
    for (let index = 1; index < elements.length; index++) {
      const { tag, parent, end } = elements[index]!;
      const step = steps[index]!;
      const isEmpty = !found[index] && !NO_SLOT.has(tag);
      const filled = step.frame ? 'external' : isEmpty ? this.structure.facts(step).slot : undefined;
      if (filled) {
        origins.fill(filled, index, end);
        risks.fill(1, index, end);
        index = end - 1;
        continue;
      }
      const continues = inSentence[parent!.index] === 1 && INLINE.has(tag);
      if (continues) inSentence[index] = 1;
      const inherits = !found[index] || (continues && found[index] === 'developer');
      origins[index] = inherits ? origins[parent!.index]! : found[index]!;
      if (inherits) risks[index] = risks[parent!.index]!;
    }
    return origins;
  }
}

/** A thread's title stands again in the breadcrumb and above each post. So does a product's name, in its breadcrumb. */
function markEchoes(holders: readonly Piece[], found: Found, risks: Float32Array): void {
  const headings = holders.filter(({ signsAbove, text }) => signsAbove & SIGN.h1 && text.length >= SHORTEST_ECHO);
  const title = headings.find(({ element }) => found[element.index] !== 'developer') ?? headings[0];
  if (!title) return;
  const { index } = title.element;
  for (const { text, element, group } of holders) {
    if (text !== title.text || (found[index] === 'developer' && !(group.context.concepts & BREADCRUMB))) continue;
    found[element.index] = found[index];
    risks[element.index] = risks[index]!;
  }
}

/** A wrapper inside the body is untrusted when all the text in it is, unless it also holds a reply form that has none. */
function spreadUp(pieces: readonly Piece[], found: Found, risks: Float32Array): void {
  for (let at = pieces.length - 1; at > 0; at--) {
    const { element, parent } = pieces[at]!;
    const above = parent!.element.index;
    if (parent!.own) continue;
    risks[above] = found[above] ? Math.min(risks[above]!, risks[element.index]!) : risks[element.index]!;
    const mayWrap = parent!.group.context.depth > 2 && !(parent!.muteSigns & SIGN.editor);
    if (found[above] !== 'developer') found[above] = mayWrap ? found[element.index] : 'developer';
  }
}
