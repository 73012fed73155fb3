// Finds a quoted passage or a Label Studio range among a page's text nodes. Both answer with positions in `texts`.

import type { PageNode, Snapshot } from '../snapshot/model.js';
import type { TextRange } from './format.js';

/** Copying a passage changes its white space, drops soft hyphens and may compose its accents. */
const bare = (text: string): string => text.replace(/[\s\u00ad\u200b]+/g, '').normalize('NFD');

export type NotFound = 'not_found' | 'ambiguous';

export function passageFinder(snapshot: Snapshot): (quote: string, range?: TextRange) => number[] | NotFound {
  const parts = snapshot.texts.map(({ text }) => bare(text));
  const whole = parts.join('');
  let offsets: Map<PageNode, number> | undefined;

  return (quote, range) => {
    const wanted = bare(quote);
    // A range tells equal passages apart, and its quote shows whether the page is still the one that was marked.
    const ranged = range ? inRange(snapshot, (offsets ??= textOffsets(snapshot)), range) : [];
    if (
      ranged.length &&
      ranged
        .map((at) => parts[at])
        .join('')
        .includes(wanted)
    )
      return ranged;

    const start = wanted ? whole.indexOf(wanted) : -1;
    if (start < 0) return 'not_found';
    if (whole.includes(wanted, start + 1)) return 'ambiguous';
    const positions: number[] = [];
    for (let at = 0, end = 0; end < start + wanted.length; at++) {
      if ((end += parts[at]!.length) > start) positions.push(at);
    }
    return positions;
  };
}

/** Where each node begins in the page's whole text. */
function textOffsets({ root }: Snapshot): Map<PageNode, number> {
  const offsets = new Map<PageNode, number>();
  let offset = 0;
  function visit(node: PageNode): void {
    offsets.set(node, offset);
    if (node.tag === null) offset += node.text.length;
    else node.children.forEach(visit);
  }
  visit(root);
  return offsets;
}

function inRange(snapshot: Snapshot, offsets: Map<PageNode, number>, range: TextRange): number[] {
  const [first, last] = [nodeAt(snapshot, range.start), nodeAt(snapshot, range.end)];
  if (!first || !last) return [];
  const [start, end] = [offsets.get(first)! + range.startOffset, offsets.get(last)! + range.endOffset];
  return snapshot.texts.flatMap((node, at) => {
    const offset = offsets.get(node)!;
    return node.text.slice(Math.max(0, start - offset), Math.max(0, end - offset)).trim() ? at : [];
  });
}

/** Follows a path such as `/div[2]/p[1]/text()[1]` from the body. */
function nodeAt({ root }: Snapshot, path: string): PageNode | undefined {
  let node: PageNode | undefined = root;
  for (const step of ['body', ...path.toLowerCase().split('/').filter(Boolean)]) {
    const [name, rank = '1'] = step.split(/[[\]]/);
    const children: PageNode[] = node?.tag ? node.children : [];
    node = children.filter(({ tag }) => (tag ?? 'text()') === name)[Number(rank) - 1];
  }
  return node;
}
