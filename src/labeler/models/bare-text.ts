// Text that follows a heading with no element of its own, as does what a browser lifts out of a broken table. No
// lineage shows that heading, and real pages hold too few of these for a network to learn from.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { announcementOf } from '../cues/phrases.js';
import { headingOverText } from '../headings.js';
import type { Piece } from './pieces.js';

const FEWEST_CHARS = 20;
const MOST_OTHER_LETTERS = 6;

export function originOfBareText({ element, own, texts }: Piece): ThirdPartyOrigin | undefined {
  const heading = texts > own!.texts && own!.chars >= FEWEST_CHARS && headingOverText(element);
  const announcement = heading && announcementOf(heading);
  if (!announcement || announcement.invites || announcement.otherLetters > MOST_OTHER_LETTERS) return undefined;
  return announcement.topic === 'ads' ? 'external' : announcement.topic === 'seller' ? 'hosted' : 'user';
}
