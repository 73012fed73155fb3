// What the whole page tells of ads. A paid teaser has to open with "Sponsored" or the like, and often nothing else
// tells it from its neighbours.

import type { Piece } from './pieces.js';
import { SIGN } from './signs.js';

const LONGEST_LABEL = 20;
// These head the operator's own offer to advertisers.
const ABOUT_ADS = /advertising|\bads\b|choices/i;
const FEWEST_CHARS = 20;
const MOST_CHARS = 400;
const MOST_TEXTS = 6;
const MOST_TEXTS_IN_A_SLOT = 40;

const isLabel = ({ ownSigns, own, text }: Piece): boolean =>
  (ownSigns & SIGN.adLabel) !== 0 && own!.chars <= LONGEST_LABEL && !ABOUT_ADS.test(text);

const holds = ({ element }: Piece, piece: Piece | undefined): boolean =>
  piece !== undefined && piece.element.index >= element.index && piece.element.index < element.end;

/** Whether the nearest element that is named for ads holds most of a long page: it is the frame that ads go into. */
export function isOnlyFramedByAds(piece: Piece, page: Piece): boolean {
  const { fixed, product } = piece.group.context;
  if (fixed !== 'external' || product === 'external') return false;
  let named = piece;
  while (!named.group.context.facts.fixed) named = named.parent!;
  return named.texts > MOST_TEXTS_IN_A_SLOT && named.chars > page.chars / 2;
}

/** The text in each small linked card that opens with such a label. */
export function inLabelledAds(holders: readonly Piece[]): Piece[] {
  const found: Piece[] = [];
  holders.forEach((label, at) => {
    if (!isLabel(label)) return;
    let card = label;
    while (card.parent && card.chars < label.chars + FEWEST_CHARS) card = card.parent;
    // A label that is a link by itself is an entry of a menu.
    const isLinked = card.inLink || (!label.inLink && (card.linkChars > 0 || card.signs & SIGN.offsite));
    if (!isLinked || holds(card, holders[at - 1]) || card.chars > MOST_CHARS || card.texts > MOST_TEXTS) return;
    for (let next = at; holds(card, holders[next]); next++) found.push(holders[next]!);
  });
  return found;
}
