import { memoized } from '../base/memo.js';
import type { ElementNode, Snapshot } from './model.js';

const escaped = memoized((tag) => tag.replace(/[^\w\u0080-\uffff-]/g, '\\$&'), 1000);

/**
 * Returns a function that names an element by its position, with no word of the page but its tags.
 * `document` selectors follow the DOM, for a browser; `flat` ones follow the page model, for `selectAll`.
 */
export function selectorMaker(snapshot: Snapshot, tree: 'document' | 'flat'): (element: ElementNode) => string {
  const ranks = new Uint32Array(snapshot.elements.length);
  function rankOf(element: ElementNode): number {
    if (!ranks[element.index]) {
      const seen = new Map<string, number>();
      for (const sibling of element.parent!.children) {
        if (sibling.tag === null) continue;
        ranks[sibling.index] = (seen.get(sibling.tag) ?? 0) + 1;
        seen.set(sibling.tag, ranks[sibling.index]!);
      }
    }
    return ranks[element.index]!;
  }

  const selectors: string[] = [];
  function selectorOf(element: ElementNode): string {
    if (!element.parent) return ':root';
    let selector = selectors[element.index];
    if (selector) return selector;
    const { slotted, scoped } = (tree === 'document' && element.facts) || {};
    let parent = element.parent;
    for (let up = 1; up < (slotted?.hostDistance ?? 1); up++) parent = parent.parent ?? parent;
    const tag = escaped(element.tag);
    selector = `${selectorOf(parent)}${scoped ? ' ' : ' > '}${tag}:nth-of-type(${slotted?.nthOfType ?? rankOf(element)})`;
    selectors[element.index] = selector;
    return selector;
  }
  return selectorOf;
}
