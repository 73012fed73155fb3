// CSS selectors over the page model.

import { createRequire } from 'node:module';
import type { Options } from 'css-select';
import { UserError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { attribute, type ElementNode, type PageNode, type Snapshot, textOf } from './model.js';

const require = createRequire(import.meta.url);

const adapter: Options<PageNode, ElementNode>['adapter'] = {
  isTag: (node) => node.tag !== null,
  getAttributeValue: attribute,
  hasAttrib: (element, name) => attribute(element, name) !== undefined,
  getChildren: (node) => (node.tag === null ? [] : node.children),
  // The library lowers the case of a selector's tags, and SVG has tags such as `foreignObject`.
  getName: (element) => element.tag.toLowerCase(),
  getParent: (element) => element.parent,
  getSiblings: (node) => node.parent?.children ?? [node],
  getText: textOf,
  removeSubsets: (nodes) => nodes,
};

export function compileSelector(selector: string): (element: ElementNode) => boolean {
  // Loaded on first use: it is some thirty modules, and confining a page often needs none of them.
  const { compile }: typeof import('css-select') = require('css-select');
  try {
    return compile<PageNode, ElementNode>(selector, { adapter });
  } catch (cause) {
    throw new UserError(`${quoted(selector)} is not a CSS selector.`, { cause });
  }
}

/** The elements that match, in document order. Combinators follow the flat tree. */
export function selectAll(snapshot: Snapshot, selector: string): ElementNode[] {
  const matches = compileSelector(selector);
  return snapshot.elements.filter((element) => matches(element));
}
