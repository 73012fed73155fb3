// On a thread or a listing, the operator's template repeats a third party's words: in the title, the main heading, the
// last breadcrumb, a reply form. Such an echo takes the origins of what it repeats.

import { squash } from '../base/text.js';
import { attribute, type ElementNode, textOf } from '../snapshot/model.js';
import { VISIBLE } from '../snapshot/visibility.js';
import { fold } from './lexicon.js';
import { isPruned, type PageView } from './page-view.js';

interface Quote {
  readonly words: string;
  readonly origins: number;
}

const LONGEST_HEADLINE = 400;
const MOST_HEADINGS = 4;
const MOST_TRAILS = 8;
const MOST_TITLE_PARTS = 12;
const TITLE_SEPARATOR = /\s+(?:[-–—·•»«›/]|::)\s+|\s*[|｜]\s*/;
const BREADCRUMB = /bread-?_?crumb|crumbs|ariane|brotkr|migas|kruimel|briciole|pankuzu|パンくず|面包屑|крошки/i;
const CUT_SHORT = /(…|\.\.\.)[\s"'”“’»」]*$/;
const UP_TO_CUT = /^.*(…|\.\.\.)/s;
const TELLING_LENGTH = 12;
const NAMING_ATTRIBUTES = new Set(['title', 'alt', 'aria-label', 'value', 'placeholder']);

const wordsOf = (text: string): string => fold(text.slice(0, 4 * LONGEST_HEADLINE)).replace(/[ .]+/g, '');

/** Long enough that meeting it twice is no accident. A character of a script without spaces counts as three. */
const isTelling = (words: string): boolean => words.length * (/[\u2e80-\uffff]/.test(words) ? 3 : 1) >= TELLING_LENGTH;

function repeats(text: string, words: string, quote: string): boolean {
  if (!words) return false;
  if (words === quote || quote === `re${words}` || (isTelling(quote) && words.includes(quote))) return true;
  if (!CUT_SHORT.test(text)) return false;
  // The template may put words of its own first, as in `Ana wrote: "The first words…"`.
  const start = words.slice(Math.max(0, words.indexOf(quote.slice(0, TELLING_LENGTH))));
  return isTelling(start) && quote.startsWith(start);
}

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

function lastCrumbs({ snapshot: { elements } }: PageView): ElementNode[] {
  const crumbs: ElementNode[] = [];
  for (let index = 0; index < elements.length; index++) {
    const trail = elements[index]!;
    if (trail.end - index > 80 || trail.tag === 'body' || !isBreadcrumb(trail)) continue;
    const holders = elements.slice(index, trail.end).filter((element) => /[\p{L}]/u.test(ownText(element)));
    // Text that the trail holds itself follows its links.
    const last = holders[0] === trail ? trail : holders.at(-1);
    if (last) crumbs.push(last);
    index = trail.end - 1;
  }
  return crumbs.slice(0, MOST_TRAILS);
}

/** Adds to `view.origins`, and returns the page's title without the parts that are echoes. */
export function withholdEchoes(view: PageView): string {
  const { snapshot, origins, visibility } = view;
  const { elements, texts } = snapshot;
  const titleElement = elements.find(({ tag, parent }) => tag === 'title' && parent?.tag !== 'svg');
  // A title element that stands in a third party's region is text that no reader of the page sees.
  const isOwn =
    titleElement &&
    !isPruned(view, titleElement.index) &&
    (titleElement.parent?.tag === 'head' || !origins[titleElement.index]);
  const title = isOwn ? textOf(titleElement) : '';
  const pruned = texts.filter(({ parent }) => isPruned(view, parent.index));
  if (!pruned.length) return title;

  // Folding every pruned text would cost more than the rest of confinement, so only headline-sized ones are read, and
  // the starts of the others where the title may hold a longer text or a piece of one.
  const longest = Math.min(LONGEST_HEADLINE, Math.max(2 * title.length, 120));
  const cut = UP_TO_CUT.exec(title)?.[0];
  const readsAll = cut !== undefined || title.length > LONGEST_HEADLINE;
  const quotes: Quote[] = pruned
    .filter(({ text }) => readsAll || text.trim().length <= longest)
    .map(({ text, parent }) => ({ words: wordsOf(text.trim().slice(0, longest)), origins: origins[parent.index]! }));
  const sourceOf = (text: string) => {
    const words = wordsOf(text);
    return quotes.find((quote) => repeats(text, words, quote.words));
  };

  const headlines: Quote[] = [];
  let mainHeading = 0;
  const headings = elements.filter(({ tag, index }) => tag === 'h1' && visibility[index] === VISIBLE);
  for (const heading of headings.slice(0, MOST_HEADINGS)) {
    const text = textOf(heading);
    const inside = elements.slice(heading.index, heading.end);
    const labelled = inside.find((element) => isPruned(view, element.index) && /\S/.test(ownText(element)));
    const source = labelled ? origins[labelled.index]! : sourceOf(text)?.origins;
    if (!source) continue;
    if (!labelled) for (const { index } of inside) origins[index]! |= source;
    // A heading inside a post is not the page's.
    if (heading !== headings[0] && !wordsOf(title).includes(wordsOf(text))) continue;
    mainHeading |= source;
    headlines.push({ words: wordsOf(labelled ? textOf(labelled) : text), origins: source });
  }
  for (const crumb of lastCrumbs(view)) {
    const isCurrent = crumb.tag !== 'a' || attribute(crumb, 'aria-current') !== undefined;
    origins[crumb.index]! |= sourceOf(ownText(crumb))?.origins ?? (isCurrent ? mainHeading : 0);
  }

  const parts = squash(title).split(TITLE_SEPARATOR, MOST_TITLE_PARTS);
  const sources = parts.map(sourceOf);
  const whole = sourceOf(title) ?? (cut ? sourceOf(cut) : undefined);
  for (const source of [whole, ...sources]) if (source && isTelling(source.words)) headlines.push(source);
  if (!mainHeading && !whole && !sources.some(Boolean)) return title;

  const shown = markRepeats(view, headlines);
  return parts.filter((part, at) => !sources[at] && shown.has(wordsOf(part))).join(' - ');
}

/** Marks every element that repeats a headline, and returns the words of the others. */
function markRepeats(view: PageView, headlines: readonly Quote[]): Set<string> {
  const shown = new Set<string>();
  for (const element of view.snapshot.elements) {
    if (isPruned(view, element.index) || view.visibility[element.index] !== VISIBLE) continue;
    const phrases = [ownText(element)];
    for (const { name, value } of element.attributes) if (NAMING_ATTRIBUTES.has(name)) phrases.push(value);
    for (const text of phrases) {
      if (!/\S/.test(text)) continue;
      const words = wordsOf(text);
      const headline = headlines.find((quote) => repeats(text, words, quote.words));
      if (headline) view.origins[element.index]! |= headline.origins;
      else shown.add(words);
    }
  }
  return shown;
}
