// On a thread or a listing, the operator's template repeats a third party's words: in the title, the main heading, the
// last breadcrumb, a reply form. Such an echo takes the origins of what it repeats.

import { squash } from '../base/text.js';
import { attribute, type ElementNode, type TextNode, textOf } from '../snapshot/model.js';
import { VISIBLE } from '../snapshot/visibility.js';
import { isPruned, type PageView } from './page-view.js';
import {
  isLongerThanAName,
  isTelling,
  type Quote,
  quoteOf,
  quotesFor,
  repeats,
  suspectLetters,
  wordsOf,
} from './quotes.js';

const MOST_HEADINGS = 4;
const MOST_TRAILS = 8;
const MOST_TITLE_PARTS = 12;
const TITLE_SEPARATOR = /\s+(?:[-–—·•»«›/]|::)\s+|\s*[|｜]\s*/;
const BREADCRUMB = /bread-?_?crumb|crumbs|ariane|brotkr|migas|kruimel|briciole|pankuzu|パンくず|面包屑|крошки/i;
const UP_TO_CUT = /^.*(…|\.\.\.)/s;
const NAMING_ATTRIBUTES = new Set(['title', 'alt', 'aria-label', 'value', 'placeholder']);

const RELAY_TAGS = new Set(['option', 'q', 'blockquote', 'marquee']);
const RELAY_ROLES = new Set(['option', 'status', 'alert', 'tooltip', 'marquee']);
const LARGEST_RELAY = 20;
const MOST_RELAYS = 200;

const NEARBY_LEVELS = 3;
const MOST_NEARBY = 20;

function ownText(element: ElementNode): string {
  let text = '';
  for (const child of element.children) if (child.tag === null) text += child.text;
  return text;
}

function isBreadcrumb({ attributes }: ElementNode): boolean {
  return attributes.some(
    ({ name, value }) =>
      (name === 'class' || name === 'id' || name === 'aria-label' || name === 'itemtype') && BREADCRUMB.test(value),
  );
}

/** The crumbs of each trail, the page's own one last. */
function trailsOf({ snapshot: { elements } }: PageView): ElementNode[][] {
  const trails: ElementNode[][] = [];
  for (let index = 0; index < elements.length; index++) {
    const trail = elements[index]!;
    if (trail.end - index > 80 || trail.tag === 'body' || !isBreadcrumb(trail)) continue;
    const holders = elements.slice(index, trail.end).filter((element) => /[\p{L}]/u.test(ownText(element)));
    // Text that the trail holds itself follows its links.
    if (holders.length) trails.push(holders[0] === trail ? [...holders.slice(1), trail] : holders);
    index = trail.end - 1;
  }
  return trails.slice(0, MOST_TRAILS);
}

/**
 * Menus, quotations and notices relay words from anywhere on the page. Other text is left alone, or anyone could take
 * a sentence of the operator's off the page by quoting it.
 */
function withholdRelays(view: PageView, pruned: readonly TextNode[]): void {
  const { snapshot, origins } = view;
  const relays = snapshot.elements
    .filter((at) => RELAY_TAGS.has(at.tag) || RELAY_ROLES.has(attribute(at, 'role') ?? ''))
    .filter(({ index, end }) => end - index <= LARGEST_RELAY && !isPruned(view, index))
    .map((element) => {
      const text = textOf(element);
      return { element, text, words: wordsOf(text) };
    })
    .filter(({ words }) => isLongerThanAName(words))
    .slice(0, MOST_RELAYS);
  if (!relays.length) return;
  const phrases = relays.map(({ text }) => text);
  const quotes = quotesFor(phrases, pruned, origins).filter(({ words }) => isLongerThanAName(words));
  for (const { element, text, words } of relays) {
    const source = quotes.find((quote) => repeats(text, words, quote));
    if (source) for (let index = element.index; index < element.end; index++) origins[index]! |= source.origins;
  }
}

/** Adds to `view.origins`, and returns the page's title without the parts that are echoes. */
export function withholdEchoes(view: PageView): string {
  const { snapshot, origins, visibility } = view;
  const { elements, texts } = snapshot;
  const titleElement = elements.find(({ tag, parent }) => tag === 'title' && parent?.tag !== 'svg');
  // A title element that stands in a third party's region or frame is text that no reader of the page sees.
  const isOwn =
    titleElement &&
    !isPruned(view, titleElement.index) &&
    ((titleElement.parent?.tag === 'head' && titleElement.parent.parent === snapshot.root) ||
      !origins[titleElement.index]);
  const title = isOwn ? textOf(titleElement) : '';
  const pruned = texts.filter(({ parent }) => isPruned(view, parent.index));
  if (!pruned.length) return title;
  withholdRelays(view, pruned);

  const visible = (tag: string) =>
    elements.filter((at) => at.tag === tag && visibility[at.index] === VISIBLE).slice(0, MOST_HEADINGS);
  const headings = visible('h1');
  // The main heading of many a forum is of the second level.
  const lesser = visible('h2').filter(({ index }) => !isPruned(view, index));
  const trails = trailsOf(view);
  const crumbs = trails.flat();
  const quotes = quotesFor([title, ...[...headings, ...lesser].map(textOf), ...crumbs.map(ownText)], pruned, origins);
  const sourceOf = (text: string) => {
    const words = wordsOf(text);
    return quotes.find((quote) => repeats(text, words, quote));
  };

  const headlines: Quote[] = [];
  let mainHeading = 0;
  for (const heading of headings) {
    const text = textOf(heading);
    const inside = elements.slice(heading.index, heading.end);
    const labelled = inside.find((element) => isPruned(view, element.index) && /\S/.test(ownText(element)));
    const source = labelled ? origins[labelled.index]! : sourceOf(text)?.origins;
    if (!source) continue;
    if (!labelled) for (const { index } of inside) origins[index]! |= source;
    // A heading inside a post is not the page's.
    if (heading !== headings[0] && !wordsOf(title).includes(wordsOf(text))) continue;
    mainHeading |= source;
    headlines.push(quoteOf(labelled ? textOf(labelled) : text, source));
  }
  for (const heading of lesser) {
    const inside = elements.slice(heading.index, heading.end);
    const source = inside.some(({ index }) => isPruned(view, index)) ? undefined : sourceOf(textOf(heading));
    // The same short heading often stands both in a region and outside it.
    if (!source || source.words === wordsOf(textOf(heading))) continue;
    for (const { index } of inside) origins[index]! |= source.origins;
  }
  for (const trail of trails) {
    const last = trail.at(-1)!;
    const isCurrent = last.tag !== 'a' || attribute(last, 'aria-current') !== undefined;
    origins[last.index]! |= sourceOf(ownText(last))?.origins ?? (isCurrent ? mainHeading : 0);
    // An earlier crumb may be a seller's shop or a user's group, but a short one is the operator's section.
    for (const crumb of trail.slice(0, -1)) {
      if (isTelling(wordsOf(ownText(crumb)))) origins[crumb.index]! |= sourceOf(ownText(crumb))?.origins ?? 0;
    }
  }

  const parts = squash(title).split(TITLE_SEPARATOR, MOST_TITLE_PARTS);
  const sources = parts.map(sourceOf);
  const cut = UP_TO_CUT.exec(title)?.[0];
  const whole = sourceOf(title) ?? (cut ? sourceOf(cut) : undefined);
  for (const source of [whole, ...sources]) if (source && isTelling(source.words)) headlines.push(source);
  const suspect = (text: string) => {
    const words = wordsOf(text);
    return quotes.reduce((most, quote) => Math.max(most, suspectLetters(words, quote)), 0);
  };
  const suspects = parts.map(suspect);
  // A quote may hold what looks like a separator.
  const isEcho = mainHeading || whole || sources.some(Boolean) || suspect(title) > Math.max(...suspects);
  if (!isEcho && !suspects.some(Boolean)) return title;

  // What the operator shows on the page is safe in the title too.
  const shown = markRepeats(view, headlines);
  return parts
    .filter((part, at) => !sources[at] && (shown.has(wordsOf(part)) || !(isEcho || suspects[at])))
    .join(' - ');
}

/**
 * Returns the test of whether an attribute or a value repeats pruned text in or near its element, as the `title` of a
 * post's wrapper, the `alt` of a listing's picture and a reply that quotes a post do.
 */
export function nearbyEchoes(view: PageView): (element: ElementNode, text: string) => boolean {
  const { elements, texts } = view.snapshot;
  const pruned = texts
    .filter(({ parent }) => isPruned(view, parent.index))
    .sort((a, b) => a.parent.index - b.parent.index);
  if (!pruned.length) return () => false;
  const before = new Uint32Array(elements.length + 1);
  for (const { parent } of pruned) before[parent.index + 1]!++;
  for (let index = 0; index < elements.length; index++) before[index + 1]! += before[index]!;
  return (element, text) => {
    let scope = element;
    for (let up = 0; up < NEARBY_LEVELS && scope.parent; up++) scope = scope.parent;
    const at = before[element.index]!;
    const near = pruned.slice(
      Math.max(before[scope.index]!, at - MOST_NEARBY),
      Math.min(before[scope.end]!, at + MOST_NEARBY),
    );
    if (!near.length) return false;
    const words = wordsOf(text);
    // A short word such as "Reply" or "Search" stands in a post by chance.
    const isWrapper = before[element.end]! > at;
    return (
      (isWrapper || isTelling(words)) &&
      quotesFor([text], near, view.origins).some((quote) => repeats(text, words, quote))
    );
  };
}

/** Marks every element that repeats a headline, and returns the words of the others. */
function markRepeats(view: PageView, headlines: readonly Quote[]): Set<string> {
  const shown = new Set<string>();
  for (const element of view.snapshot.elements) {
    if (isPruned(view, element.index) || view.visibility[element.index] !== VISIBLE) continue;
    const phrases = [ownText(element), element.facts?.value ?? ''];
    for (const { name, value } of element.attributes) if (NAMING_ATTRIBUTES.has(name)) phrases.push(value);
    for (const text of phrases) {
      if (!/\S/.test(text)) continue;
      const words = wordsOf(text);
      const headline = headlines.find((quote) => repeats(text, words, quote));
      if (headline) view.origins[element.index]! |= headline.origins;
      else shown.add(words);
    }
  }
  return shown;
}
