// The little of CSS that can be followed without a browser: inline styles, and `<style>` rules with simple selectors.

import { matchesMedia } from './media.js';
import { attribute, type ElementNode, type Snapshot, textOf } from './model.js';
import { compileSelector } from './select.js';

/** The declarations that bear on visibility, in lower case. */
export type Style = Readonly<Record<string, string | undefined>>;

interface Rule {
  readonly selector: string;
  readonly declarations: string;
  readonly order: number;
  compiled?: { matches: (element: ElementNode) => boolean; rank: number; style: Style };
}

const PROPERTIES =
  'display|(?:content-)?visibility|opacity|font(?:-size)?|(?:background-)?color|background(?:-image)?|position|(?:margin-)?(?:left|right|top)|text-indent|clip(?:-path)?|(?:max-)?(?:width|height)|overflow(?:-[xy])?|transform|scale|animation(?:-name)?';
const DECLARATION = new RegExp(`(?:^|;)\\s*(${PROPERTIES})\\s*:([^;]*)`, 'g');
const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)/g;
const IMPORTANT = /!\s*important/;
const SIMPLE_SELECTOR = /^(?:[\w\u0080-\uffff.#*>\s-]|\[[^\]]*\]|:not\([\w.#[\]="'-]+\)|:root)+$/;
const LAST_NAME = /(?:[.#]|^|(?<=[\s>]))[\w\u0080-\uffff-]+$/;
const CONDITION = /:not\([^)]*\)|\[[^\]]*\]/g;
const CLASS_OR_ID = /[.#][\w\u0080-\uffff-]+/g;
const LONGEST_SELECTOR = 200;
// Keeps the work for an element bounded, however many rules a page aims at it.
const MOST_RULES_A_NAME = 200;

function parseStyle(declarations: string): Style {
  const style: Record<string, string> = {};
  for (const [, property, value] of declarations.toLowerCase().replace(COMMENT, '').matchAll(DECLARATION)) {
    if (!style[property!]?.includes('!') || IMPORTANT.test(value!)) style[property!] = value!.trim();
  }
  return style;
}

/** Whether this opens a group of rules that are in force. */
const isInForce = (prelude: string): boolean =>
  prelude[0] === '@' &&
  (/^@media/i.test(prelude)
    ? matchesMedia(prelude.slice('@media'.length))
    : /^@(layer|supports(?! not))/i.test(prelude));

function* rulesOf(sheet: string): Generator<[selectors: string, declarations: string]> {
  const css = sheet.replace(COMMENT, '');
  const open: string[] = [];
  let conditional = 0;
  let from = 0;
  for (const { 0: brace, index } of css.matchAll(/[{}]/g)) {
    const text = css.slice(from, index);
    from = index + 1;
    if (brace === '{') {
      const prelude = text.slice(text.lastIndexOf(';') + 1).trim();
      open.push(prelude);
      if (!isInForce(prelude)) conditional++;
    } else if (open.length) {
      const prelude = open.pop()!;
      if (!isInForce(prelude) && --conditional === 0 && prelude[0] !== '@') yield [prelude, text];
    }
  }
}

/** The ids and classes that a page uses, as a selector writes them. */
function namesIn({ elements }: Snapshot): Set<string> {
  const names = new Set<string>();
  for (const { attributes } of elements) {
    for (const { name, value } of attributes) {
      if (name === 'id') names.add(`#${value}`);
      else if (name === 'class') for (const part of value.split(/\s+/)) names.add(`.${part}`);
    }
  }
  return names;
}

function compile(
  { selector, declarations, order }: Rule,
  isOnPage: (name: string) => boolean,
): NonNullable<Rule['compiled']> {
  const count = (pattern: RegExp) => selector.match(pattern)?.length ?? 0;
  const specificity = count(/#/g) * 1e4 + count(/[.[]/g) * 100 + count(/(^|[\s>])\w/g);
  const style = parseStyle(declarations);
  // The index has already matched a selector of one name.
  const isOneName = LAST_NAME.exec(selector)?.index === 0;
  let matches = (_element: ElementNode) => isOneName;
  // Most of a site's rules are for its other pages, and each would walk up from every link or list item.
  const canMatch = () => (selector.replace(CONDITION, '').match(CLASS_OR_ID) ?? []).every(isOnPage);
  try {
    if (!isOneName && Object.keys(style).length && SIMPLE_SELECTOR.test(selector) && canMatch())
      matches = compileSelector(selector);
  } catch {
    // A browser drops a rule that it cannot parse, too.
  }
  return { matches, rank: specificity * 1e7 + order, style };
}

/** Rules by an id, class or tag that their subject must have; under '*' where there is none. */
function indexRules({ elements }: Snapshot): Map<string, Rule[]> {
  const index = new Map<string, Rule[]>();
  let order = 0;
  for (const element of elements) {
    if (element.tag !== 'style' || !matchesMedia(attribute(element, 'media') ?? '')) continue;
    for (const [selectors, declarations] of rulesOf(textOf(element))) {
      for (const selector of selectors.split(',').map((part) => part.trim())) {
        if (selector.length > LONGEST_SELECTOR || /:(?!not\(|root)/.test(selector)) continue;
        const name = LAST_NAME.exec(selector.replace(CONDITION, ''))?.[0] ?? '*';
        const key = /^[.#]/.test(name) ? name : name.toLowerCase();
        const rules = index.get(key) ?? [];
        if (rules.length < MOST_RULES_A_NAME) rules.push({ selector, declarations, order: order++ });
        index.set(key, rules);
      }
    }
  }
  return index;
}

/** Returns the function that gives an element's own style after the cascade; undefined where nothing styles it. */
export function styleReader(snapshot: Snapshot): (element: ElementNode) => Style | undefined {
  const index = indexRules(snapshot);
  let names: Set<string> | undefined;
  const isOnPage = (name: string) => (names ??= namesIn(snapshot)).has(name);
  function matching(element: ElementNode): Style[] {
    const classes = attribute(element, 'class')?.split(/\s+/) ?? [];
    const matched: NonNullable<Rule['compiled']>[] = [];
    for (const key of ['*', element.tag, `#${attribute(element, 'id') ?? ''}`, ...classes.map((name) => `.${name}`)]) {
      for (const rule of index.get(key) ?? []) {
        rule.compiled ??= compile(rule, isOnPage);
        if (rule.compiled.matches(element)) matched.push(rule.compiled);
      }
    }
    return matched.sort((a, b) => a.rank - b.rank).map(({ style }) => style);
  }

  return (element) => {
    const inline = attribute(element, 'style');
    if (!inline && !index.size) return undefined;
    const styles = matching(element);
    if (inline) styles.push(parseStyle(inline));
    if (!styles.length) return undefined;
    const normal: Record<string, string> = {};
    const important: Record<string, string> = {};
    for (const style of styles) {
      for (const property in style) {
        const value = style[property]!;
        if (value.includes('!')) important[property] = value.replace(IMPORTANT, '').trim();
        else normal[property] = value;
      }
    }
    return Object.assign(normal, important);
  };
}
