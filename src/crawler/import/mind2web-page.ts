// Turns Mind2Web's record of a page back into the tree that the browser had, so that it is measured like any other.

import { buildSnapshot } from '../../snapshot/build.js';
import { attribute, type ElementFacts, type ElementNode, type PageNode } from '../../snapshot/model.js';
import { parseSerialised } from './serialised-tree.js';

const TARGET_MARKER = 'data_pw_testid_buckeye';
// The recorder added these. The labeler must not see them: one of them names the answer.
const ADDED =
  /^(backend_node_id|bounding_box_rect|is_clickable|input_value|input_checked|option_selected|text_value|data_pw_testid_buckeye.*)$/;
const EMPTIED = new Set(['script', 'noscript', 'noembed', 'noframes']);

const hasNoBox = (element: ElementNode): boolean =>
  /^-1(\.0)?,-1(\.0)?,-1/.test(attribute(element, 'bounding_box_rect') ?? '');

/** `nodeIds` name the target, best first, for a step that has no marker. `target` is an index into the snapshot. */
export function mind2webTree(
  rawHtml: string,
  actionUid: string,
  nodeIds: string[],
): { root: ElementNode; target: number | null } {
  // The marker of the step before stays in the page, so it must carry this step's UID.
  let marked: ElementNode | undefined;
  const candidates = new Map<string, ElementNode>();

  function note(source: ElementNode, element: ElementNode): void {
    if (attribute(source, TARGET_MARKER) === actionUid) marked ??= element;
    const id = attribute(source, 'backend_node_id');
    if (id !== undefined && nodeIds.includes(id)) candidates.set(id, element);
  }

  function restore(element: ElementNode, framed: boolean): void {
    note(element, element);
    const facts: ElementFacts = framed ? { scoped: true } : {};
    let hidden = hasNoBox(element);
    const children: PageNode[] = [];
    function adopt(nodes: PageNode[]): void {
      for (const node of nodes) {
        if (node.tag === 'text') {
          // Text nodes are written as elements. One with a box is seen, even where its parent has none.
          note(node, element);
          hidden &&= hasNoBox(node);
          adopt(node.children);
          continue;
        }
        if (node.tag !== null) restore(node, node.tag === 'html');
        children.push(node);
      }
    }
    if (!EMPTIED.has(element.tag)) adopt(element.children);
    element.children = children;

    if (hidden) facts.hidden = true;
    if (attribute(element, 'input_checked') === 'true') facts.checked = true;
    const value = attribute(element, 'input_value') ?? attribute(element, 'text_value');
    if (value) facts.value = value;
    if (Object.keys(facts).length) element.facts = facts;

    const clickable = attribute(element, 'is_clickable') === 'true';
    const kept = element.attributes.splice(0).filter(({ name }) => !ADDED.test(name));
    for (const { name, value } of kept) element.attributes.push({ name: name.replaceAll('_', '-'), value });
    // Addresses were removed. An empty one keeps a link a link; a named anchor never was one.
    const isLink = element.tag === 'area' || (element.tag === 'a' && (clickable || !attribute(element, 'name')));
    if (isLink && attribute(element, 'href') === undefined) element.attributes.push({ name: 'href', value: '' });
  }

  const root = parseSerialised(rawHtml, 'xml');
  restore(root, false);
  buildSnapshot(root, { url: null }, 'rendered');
  const target = marked ?? nodeIds.map((id) => candidates.get(id)).find(Boolean);
  return { root, target: target?.index ?? null };
}
