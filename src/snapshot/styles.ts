// The little of CSS that can be followed without a browser: inline styles, and `<style>` rules with simple selectors.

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
const ALWAYS_APPLIES = /^@(layer|supports(?! not)|media\s+(only\s+)?(screen|all)\s*$)/i;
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
      if (!ALWAYS_APPLIES.test(prelude)) conditional++;
    } else if (open.length) {
      const prelude = open.pop()!;
      if (!ALWAYS_APPLIES.test(prelude) && --conditional === 0 && prelude[0] !== '@') yield [prelude, text];
    }
  }
}

function compile({ selector, declarations, order }: Rule): NonNullable<Rule['compiled']> {
  const count = (pattern: RegExp) => selector.match(pattern)?.length ?? 0;
  const specificity = count(/#/g) * 1e4 + count(/[.[]/g) * 100 + count(/(^|[\s>])\w/g);
  const style = parseStyle(declarations);
  // The index has already matched a selector of one name.
  const isOneName = LAST_NAME.exec(selector)?.index === 0;
  let matches = (_element: ElementNode) => isOneName;
  try {
    if (!isOneName && Object.keys(style).length && SIMPLE_SELECTOR.test(selector)) matches = compileSelector(selector);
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
    if (element.tag !== 'style' || !/^(all|screen|)$/i.test(attribute(element, 'media') ?? '')) continue;
    for (const [selectors, declarations] of rulesOf(textOf(element))) {
      for (const selector of selectors.split(',').map((part) => part.trim())) {
        if (selector.length > LONGEST_SELECTOR || /:(?!not\(|root)/.test(selector)) continue;
        const name = LAST_NAME.exec(selector.replace(/:not\([^)]*\)|\[[^\]]*\]/g, ''))?.[0] ?? '*';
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
  function matching(element: ElementNode): Style[] {
    const classes = attribute(element, 'class')?.split(/\s+/) ?? [];
    const matched: NonNullable<Rule['compiled']>[] = [];
    for (const key of ['*', element.tag, `#${attribute(element, 'id') ?? ''}`, ...classes.map((name) => `.${name}`)]) {
      for (const rule of index.get(key) ?? []) {
        rule.compiled ??= compile(rule);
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
