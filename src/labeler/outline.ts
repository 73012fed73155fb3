// A page in few lines, for a model or a person to label: one line an element, with repeats folded. Every element that
// holds reading text is on a line, or is part of its parent's text.

import { clip, printable, squash } from '../base/text.js';
import { attribute, type ElementNode, isFrame, isUnread, type Snapshot, textOf } from '../snapshot/model.js';
import { frameUrl } from '../snapshot/site.js';
import { isTelling } from './telling-names.js';

export interface OutlineLine {
  /** What the line stands for: one element, or its repeats. The first one's index is the line's number. */
  readonly elements: readonly ElementNode[];
  readonly parent: OutlineLine | undefined;
  readonly depth: number;
  /** In the manner of a CSS selector. */
  readonly name: string;
  /** The distinct texts that its elements hold directly, each quoted and cut to its start. */
  readonly texts: readonly string[];
}

interface Shown {
  readonly element: ElementNode;
  readonly name: string;
  readonly text: string;
  readonly children: readonly Shown[];
  /** Equal for elements with the same markup inside, whatever its text, numbers and repeats. */
  readonly shape: number;
}

const LONGEST_TEXT = 200;
const LONGEST_FOLDED_TEXT = 80;
const LONGEST_NAME = 48;
const MOST_CLASSES = 4;
const MOST_WRAPPERS = 4;
const FEWEST_REPEATS = 3;
// A link in a text as long as this is a part of the prose. In a shorter one it may be a user's name.
const PROSE_LENGTH = 80;
const FORMATTING = /^(b|i|u|s|em|strong|code|sub|sup|mark|abbr|small|span|font)$/;
const SLOT_TAG = /^(div|ins|aside|section|.+-.+)$/;
const NAMING_ATTRIBUTES = ['role', 'itemprop', 'itemtype', 'data-testid', 'data-hook', 'aria-label'];
const PLAIN_NAME = /^[\p{L}\p{N}_-]+$/u;

const quote = (text: string, most: number): string => printable(JSON.stringify(clip(text, most)));

/** Telling classes come first, and one other where there is none, so that a selector can be written. */
function nameOf(element: ElementNode, page: Snapshot): string {
  const usable = (name: string) => name.length <= LONGEST_NAME && PLAIN_NAME.test(name);
  const classes = (attribute(element, 'class') ?? '').slice(0, 1000).split(/\s+/).filter(usable);
  const telling = classes.filter(isTelling).slice(0, MOST_CLASSES);
  const id = attribute(element, 'id') ?? '';
  let name = `${usable(element.tag) ? element.tag : '*'}${usable(id) ? `#${id}` : ''}`;
  for (const shown of telling.length ? telling : classes.slice(0, 1)) name += `.${shown}`;
  for (const key of NAMING_ATTRIBUTES) {
    const value = attribute(element, key);
    if (value) name += `[${key}=${quote(value, LONGEST_NAME)}]`;
  }
  const rel = /\b(ugc|sponsored)\b/.exec(attribute(element, 'rel') ?? '');
  if (rel) name += `[rel~=${rel[0]}]`;
  const host = isFrame(element) && frameUrl(element, page)?.hostname;
  return host ? `${name}[src*=${quote(host, 2 * LONGEST_NAME)}]` : name;
}

function shownTree(page: Snapshot): Shown | undefined {
  const shapes = new Map<string, number>();

  function show(element: ElementNode): Shown | undefined {
    let ownLength = 0;
    for (const child of element.children) if (child.tag === null) ownLength += child.text.trim().length;
    let text = '';
    const children: Shown[] = [];
    for (const child of element.children) {
      if (child.tag === null) text += child.text;
      else if (!isUnread(child)) {
        const shown = show(child);
        const inProse = FORMATTING.test(shown?.name ?? '') || (shown?.name === 'a' && ownLength >= PROSE_LENGTH);
        if (ownLength && inProse && !shown!.children.length) text += textOf(child);
        else {
          text += ' ';
          if (shown) children.push(shown);
        }
      }
    }
    text = squash(text);
    const empty = !text && !children.length && !isFrame(element);
    if (empty && !SLOT_TAG.test(element.tag)) return undefined;
    const name = nameOf(element, page);
    if (empty && !isTelling(name)) return undefined;

    const inside = [...new Set(children.map(({ shape }) => shape))];
    const key = `${name.replace(/\d+/g, '0')} ${text && 'text'} ${inside}`;
    if (!shapes.has(key)) shapes.set(key, shapes.size);
    return { element, name, text, children, shape: shapes.get(key)! };
  }
  return show(page.root);
}

/** Siblings of one shape fold, unless another tag parts them: a heading between them may change who wrote them. */
function repeatsAmong(siblings: readonly Shown[]): Shown[][] {
  const groups: Shown[][] = [];
  let open = new Map<number, Shown[]>();
  siblings.forEach((sibling, at) => {
    if (sibling.element.tag !== siblings[at - 1]?.element.tag) open = new Map();
    if (!open.has(sibling.shape)) open.set(sibling.shape, groups[groups.push([]) - 1]!);
    open.get(sibling.shape)!.push(sibling);
  });
  return groups
    .flatMap((group) => (group.length < FEWEST_REPEATS ? group.map((alone) => [alone]) : [group]))
    .sort(([a], [b]) => a!.element.index - b!.element.index);
}

/** The children of repeats, matched by their shape. */
function counterparts(repeats: readonly Shown[]): Shown[][] {
  const groups = new Map<string, Shown[]>();
  for (const { children } of repeats) {
    const ranks = new Map<number, number>();
    for (const group of repeatsAmong(children)) {
      const { shape } = group[0]!;
      ranks.set(shape, (ranks.get(shape) ?? 0) + 1);
      const key = `${shape} ${ranks.get(shape)}`;
      if (!groups.has(key)) groups.set(key, []);
      for (const child of group) groups.get(key)!.push(child);
    }
  }
  return [...groups.values()];
}

/** The lines in reading order. A chain of wrappers is one line, which stands for the outermost. */
export function outline(page: Snapshot, { fold = true } = {}): OutlineLine[] {
  const lines: OutlineLine[] = [];
  const isWrapper = ({ element, text, children }: Shown) => !text && children.length === 1 && element.tag !== 'body';

  function add(group: readonly Shown[], parent: OutlineLine | undefined): void {
    const names = [group[0]!.name];
    let inner = group;
    while (names.length < MOST_WRAPPERS && inner.every(isWrapper)) {
      inner = inner.map(({ children }) => children[0]!);
      if (names.length > 1 && names.at(-1) === 'div') names.pop();
      names.push(inner[0]!.name);
    }
    const most = group.length > 1 ? LONGEST_FOLDED_TEXT : LONGEST_TEXT;
    const line: OutlineLine = {
      elements: group.map(({ element }) => element),
      parent,
      depth: parent ? parent.depth + 1 : 0,
      name: names.join(' '),
      texts: [...new Set(inner.flatMap(({ text }) => (text ? quote(text, most) : [])))],
    };
    lines.push(line);
    for (const children of fold ? counterparts(inner) : inner[0]!.children.map((child) => [child])) add(children, line);
  }

  const root = shownTree(page);
  if (root) add([root], undefined);
  return lines;
}
