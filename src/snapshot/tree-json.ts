// A page as JSON. Rendered pages are stored so, since a script can build trees that no HTML parses back to.

import { buildSnapshot, type PageIdentity } from './build.js';
import {
  appendElement,
  appendText,
  attribute,
  checkLimits,
  createElement,
  type ElementFacts,
  type ElementNode,
  type Mode,
  type Snapshot,
} from './model.js';

/** A text node, or an element: tag, attribute names and values in turn, children, facts. */
type JsonNode = string | JsonElement;
type JsonElement = [string, string[], JsonNode[], ElementFacts?];

export const TREE_TYPE = 'application/vnd.prismata.tree+json';

/** Passwords and the values of hidden fields, which hold tokens, are left out. */
export function treeToJson(root: ElementNode): string {
  function encode(element: ElementNode): JsonElement {
    const secret = element.tag === 'input' && /^(password|hidden)$/i.test(attribute(element, 'type') ?? '');
    const attributes = element.attributes.flatMap(({ name, value }) =>
      secret && name === 'value' ? [] : [name, value],
    );
    const children = element.children.map((child) => (child.tag === null ? child.text : encode(child)));
    const facts = element.facts && secret ? { ...element.facts, value: undefined } : element.facts;
    return facts ? [element.tag, attributes, children, facts] : [element.tag, attributes, children];
  }
  return JSON.stringify(encode(root));
}

export function parseTreeJson(json: string, identity: PageIdentity, mode: Mode): Snapshot {
  function decode([tag, pairs, children, facts]: JsonElement, depth: number): ElementNode {
    checkLimits(depth, 0);
    const element = createElement(tag, [], facts);
    for (let at = 0; at < pairs.length; at += 2) element.attributes.push({ name: pairs[at]!, value: pairs[at + 1]! });
    for (const child of children) {
      if (typeof child === 'string') appendText(element, child);
      else appendElement(element, decode(child, depth + 1));
    }
    return element;
  }
  return buildSnapshot(decode(JSON.parse(json), 1), identity, mode);
}
