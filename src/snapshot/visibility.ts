// Whether a reader can see an element's own content. A browser has said so for a rendered page; for a static one it
// follows from attributes and simple styles.

import { attribute, type ElementNode, type Snapshot } from './model.js';
import { type Style, styleReader } from './styles.js';

export const VISIBLE = 0;
/** Kept from the eye but not from a screen reader: off screen, clipped, transparent or tiny. */
export const UNSEEN = 1;
/** Kept from both, or marked `aria-hidden`. */
export const REMOVED = 2;

const NEVER_SHOWN = new Set(
  'head title script style noscript template datalist link meta rp desc metadata defs symbol'.split(' '),
);
const FALLBACK_HOLDERS = new Set(['video', 'audio', 'canvas', 'object', 'progress', 'meter']);
// The class names that the common CSS frameworks give one meaning.
const UNDISPLAYED_CLASS = /(^|\s)(hidden|d-none|is-hidden)(\s|$)/;
const RESPONSIVE_CLASS = /:(block|flex|grid|inline|table|contents)|\bd-(sm|md|lg|xl)-(?!none)/;
const SCREEN_READER_CLASS = /(^|\s)(sr-only|visually-?hidden|screen-reader-text)(\s|$)/;
const FADE_IN_HOOK = /^data-(w-id|aos|framer-appear-id)$/;
const FAR_OFF = /^-(\d{3,}(\.\d+)?(px|pt)|\d{2,}(\.\d+)?(r?em|vw|vh)|\d{3,}%)/;
const TINY = /^(0*\.?0+[a-z%]*|[0-2]?(\.\d+)?p[xt]|0?\.[01]\d*r?em|1?\d%)(?![\w.])/;
const SLIVER = /^(0[a-z%]*|1px)$/;
const CLEAR = /^(transparent|#[\da-f]{3}0|#[\da-f]{6}00|(rgb|hsl)a?\(([^,]+,[^,]+,[^,]+,|.*\/)\s*0*\.?0+%?\s*\))$/;

function isRemovedByMarkup(element: ElementNode): boolean {
  const { tag, parent } = element;
  if (NEVER_SHOWN.has(tag)) return true;
  for (const { name, value } of element.attributes) {
    if (name === 'hidden' || (name === 'aria-hidden' && value.trim().toLowerCase() === 'true')) return true;
    if (name === 'type' && tag === 'input' && value.toLowerCase() === 'hidden') return true;
  }
  if (tag === 'dialog' && attribute(element, 'open') === undefined) return true;
  return parent !== null && tag !== 'summary' && !element.facts?.scoped && hidesContent(parent);
}

/** The element shows, but what it holds does not: a closed `<details>` but for its summary, or a fallback. */
export const hidesContent = (element: ElementNode): boolean =>
  element.tag === 'details' ? attribute(element, 'open') === undefined : FALLBACK_HOLDERS.has(element.tag);

/** Webflow, AOS, Framer and their like keep a block transparent until a script sees it scrolled into view. */
const awaitsFadeIn = ({ attributes }: ElementNode, { transform }: Style): boolean =>
  transform !== undefined || attributes.some(({ name }) => FADE_IN_HOOK.test(name));

function isOutOfSight(style: Style, fadesIn: boolean): boolean {
  const some = (pattern: RegExp, ...properties: string[]) => properties.some((name) => pattern.test(style[name] ?? ''));
  return (
    (Number.parseFloat(style.opacity ?? '1') < 0.1 && !fadesIn && !style.animation && !style['animation-name']) ||
    some(FAR_OFF, 'text-indent') ||
    some(/^-\d{4}/, 'margin-left', 'margin-top') ||
    (some(/absolute|fixed|relative/, 'position') && some(FAR_OFF, 'left', 'right', 'top')) ||
    (some(/hidden|clip/, 'overflow', 'overflow-x', 'overflow-y') &&
      some(SLIVER, 'width', 'height', 'max-width', 'max-height')) ||
    some(/^rect\(\s*([01](px)?[\s,]*){4}\)/, 'clip') ||
    some(/^(inset\((50|100)%|circle\(0[a-z%]*[\s)])/, 'clip-path') ||
    some(/scale[xy]?\(0\)|translate[xy]?\(-\d{4}/, 'transform') ||
    style.scale === '0'
  );
}

/** What a descendant inherits but may set anew. */
interface Ink {
  readonly invisible: boolean;
  readonly tiny: boolean;
  readonly color: string | undefined;
  readonly background: string | undefined;
}

const PLAIN_INK: Ink = { invisible: false, tiny: false, color: undefined, background: undefined };

function colorOf(value: string | undefined): string | undefined {
  const color = value?.replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3').replace(/,\s+/g, ',');
  if (color === 'white' || color === 'rgb(255,255,255)') return '#ffffff';
  return color === 'black' || color === 'rgb(0,0,0)' ? '#000000' : color;
}

function inkOf(style: Style, above: Ink): Ink {
  const size = style['font-size'] ?? style.font;
  const background = colorOf(style['background-image'] ?? style['background-color'] ?? style.background);
  return {
    invisible: style.visibility ? /hidden|collapse/.test(style.visibility) : above.invisible,
    tiny: size ? TINY.test(size) || (above.tiny && /\d(em|%)|inherit/.test(size)) : above.tiny,
    color: style.color && style.color !== 'inherit' ? colorOf(style.color) : above.color,
    background: background && background !== 'none' && !CLEAR.test(background) ? background : above.background,
  };
}

const leavesNoMark = ({ tiny, color, background }: Ink): boolean =>
  tiny || (color !== undefined && (color === background || CLEAR.test(color)));

const FEWEST_IN_A_WRAPPER = 100;
const DEEPEST_WRAPPER = 2;

/**
 * Many pages hide all of themselves until a script has run: the root, the body, or in a static page a wrapper around
 * the first main heading and most of the page.
 */
function pageWrappers({ root, elements, mode }: Snapshot): Set<ElementNode> {
  const body = root.children.find((node): node is ElementNode => node.tag === 'body');
  const wrappers = new Set(body ? [root, body] : [root]);
  const fewest = Math.max(FEWEST_IN_A_WRAPPER, (elements.length - (body?.index ?? 0)) / 2);
  const heading = mode === 'static' ? elements.find(({ tag }) => tag === 'h1') : undefined;
  const around: ElementNode[] = [];
  for (let at = heading?.parent; at && at !== body; at = at.parent) around.unshift(at);
  // Deeper down, it may be a third party's.
  for (const at of around.slice(0, DEEPEST_WRAPPER)) if (at.end - at.index > fewest) wrappers.add(at);
  return wrappers;
}

/**
 * One of `VISIBLE`, `UNSEEN` and `REMOVED` an element, in the order of `Snapshot.elements`. Only a trusted element is
 * believed when it seems about to fade in.
 */
export function visibilityOf(snapshot: Snapshot, isTrusted = (_: ElementNode) => false): Uint8Array {
  const { elements } = snapshot;
  const styleOf = snapshot.mode === 'static' ? styleReader(snapshot) : undefined;
  const visibility = new Uint8Array(elements.length);
  const inks: Ink[] = [];
  // With a style sheet that cannot be read, neither the page's colours nor its class rules are known.
  const linksSheet = elements.some((at) => at.tag === 'link' && /stylesheet/i.test(attribute(at, 'rel') ?? ''));
  const rootInk = linksSheet ? PLAIN_INK : { ...PLAIN_INK, background: '#ffffff' };
  const wholePage = pageWrappers(snapshot);
  let unseenUntil = 0;
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index]!;
    const style = styleOf?.(element);
    const isPage = wholePage.has(element);
    const classes = (styleOf && linksSheet && attribute(element, 'class')) || '';
    const undisplayed =
      (UNDISPLAYED_CLASS.test(classes) && !style?.display && !RESPONSIVE_CLASS.test(classes)) ||
      style?.display === 'none' ||
      style?.['content-visibility'] === 'hidden' ||
      (styleOf && attribute(element, 'popover') !== undefined);
    if (!isPage && (undisplayed || isRemovedByMarkup(element))) {
      visibility.fill(REMOVED, index, element.end);
      index = element.end - 1;
      continue;
    }
    let ink = (element.parent && inks[element.parent.index]) ?? rootInk;
    if (style && isPage) ink = { ...inkOf(style, ink), invisible: false, tiny: false };
    else if (style) {
      ink = inkOf(style, ink);
      const fadesIn = style.opacity !== undefined && isTrusted(element) && awaitsFadeIn(element, style);
      if (isOutOfSight(style, fadesIn)) unseenUntil = Math.max(unseenUntil, element.end);
    }
    if (SCREEN_READER_CLASS.test(classes)) unseenUntil = Math.max(unseenUntil, element.end);
    inks[index] = ink;
    if (ink.invisible || element.facts?.removed) visibility[index] = REMOVED;
    else if (index < unseenUntil || element.facts?.hidden || leavesNoMark(ink)) visibility[index] = UNSEEN;
  }
  return visibility;
}
