// Variations on a real page that teach what the real pages show too seldom.

import { locateMarks } from '../../annotations/locate.js';
import type { Random } from '../../base/random.js';
import { buildSnapshot } from '../../snapshot/build.js';
import type { ElementNode, Snapshot } from '../../snapshot/model.js';
import { selectorMaker } from '../../snapshot/selector-of.js';
import { originOnPlatform, PLATFORM_KINDS, somePlatform } from '../cues/platforms.js';
import { tokenOf } from '../cues/tokens.js';
import { type LabelledPage, labelledPage } from './labelled-page.js';

const CUE_ATTRIBUTE = /^(id|role|rel|aria-label|itemprop|itemtype|property|typeof|data-.*)$/;

const LOST_SHARE = 0.35;

const numberOf = (name: string): number => tokenOf(name.replace(/\d+/g, '0')) >>> 0;

/**
 * Strips a page, in place, of the attributes that could be a cue, and makes its class names meaningless. The auditor
 * learns from such pages to find content by text and repetition alone.
 */
export function withoutCues(snapshot: Snapshot, isLost = (_name: string) => true): Snapshot {
  for (const { attributes } of snapshot.elements) {
    const kept = attributes.filter(
      ({ name, value }) => !CUE_ATTRIBUTE.test(name) || !isLost(name === 'id' ? value : name),
    );
    const hashed = kept.map(({ name, value }) => ({
      name,
      value: name === 'class' ? value.replace(/\S+/g, (one) => (isLost(one) ? meaningless(one) : one)) : value,
    }));
    attributes.splice(0, attributes.length, ...hashed);
  }
  return buildSnapshot(snapshot.root, snapshot, snapshot.mode);
}

/** The same with a part of the names, so that a lock does not come to need all the cues that a real page heaps up. */
export function withFewerCues(snapshot: Snapshot): Snapshot {
  return withoutCues(snapshot, (name) => numberOf(`${name} ${snapshot.site}`) < LOST_SHARE * 2 ** 32);
}

const meaningless = (name: string): string =>
  `x${String(numberOf(name)).replace(/\d/g, (digit) => 'bcfhjkqwxz'[Number(digit)]!)}`;

/**
 * Takes the third parties' entries out of a page, in place. Nearly every small page that is written for training has
 * some, and the auditor would otherwise learn that smallness tells of them.
 */
export function withoutThirdParties({ snapshot, truth }: LabelledPage): LabelledPage {
  for (const element of snapshot.elements)
    element.children = element.children.filter(
      (child) => child.tag === null || truth.elements[child.index] === 'developer',
    );
  const rest = buildSnapshot(snapshot.root, snapshot, snapshot.mode);
  return labelledPage({ snapshot: rest, truth: locateMarks(rest, { exhaustive: true, marks: [], neutral: [] }) });
}

const SHORTEST_MAIN_TEXT = 800;

/** An operator's page as if it stood on an open platform, where its heading and main text would be someone else's. */
export function onPlatform({ snapshot, theirs }: LabelledPage, random: Random): LabelledPage | undefined {
  const prose = new Float64Array(snapshot.elements.length);
  for (const { text, parent } of snapshot.texts) {
    const chars = text.trim().length;
    for (let at: ElementNode | null = parent; at && chars > 80; at = at.parent) prose[at.index]! += chars;
  }
  const main = snapshot.elements.findLast(({ index }) => prose[index]! >= 0.7 * prose[0]!)!;
  if (theirs[0] || prose[0]! < SHORTEST_MAIN_TEXT || !main.parent?.parent) return undefined;

  const kinds = PLATFORM_KINDS.filter((kind) => kind !== 'marketplace');
  const kind = kinds[Math.floor(random() * kinds.length)]!;
  const origin = originOnPlatform(kind);
  const url = `https://${somePlatform(kind)}/`;
  const marks = [{ selector: `h1, ${selectorMaker(snapshot, 'flat')(main)}`, origin } as const];
  // Teasers of other pages would be third parties' too, but cannot be told from the navigation here.
  const truth = locateMarks(snapshot, { exhaustive: true, marks, neutral: ['aside', 'article', 'main', 'p'] });
  return labelledPage({ snapshot: buildSnapshot(snapshot.root, { url }, snapshot.mode), truth });
}
