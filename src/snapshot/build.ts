import { checkLimits, type ElementNode, isUnread, type Mode, type Snapshot, type TextNode } from './model.js';
import { siteOf } from './site.js';

export interface PageIdentity {
  url: string | null;
  /** Defaults to the registrable domain of `url`. */
  site?: string;
}

const NON_BLANK = /\S/;

/** Numbers a finished tree. Call it again after changing the tree. */
export function buildSnapshot(root: ElementNode, { url, site }: PageIdentity, mode: Mode): Snapshot {
  const elements: ElementNode[] = [];
  const texts: TextNode[] = [];
  function visit(element: ElementNode, depth: number, read: boolean): void {
    element.index = elements.push(element) - 1;
    checkLimits(depth, elements.length);
    for (const child of element.children) {
      child.parent = element;
      if (child.tag !== null) visit(child, depth + 1, read && !isUnread(child));
      else if (read && NON_BLANK.test(child.text)) texts.push(child);
    }
    element.end = elements.length;
  }
  root.parent = null;
  visit(root, 1, true);
  return { url, site: site ?? siteOf(url ?? ''), mode, root, elements, texts };
}
