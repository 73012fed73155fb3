// Old boards and mailboxes are tables with no classes. Only a column's header says which link opens an entry.

import { type ElementNode, type Snapshot, textOf } from '../snapshot/model.js';

const TITLE_HEADER =
  /^(subject|topics?|threads?|title|betreff|them(a|en)|titel|sujets?|objet|titre|asunto|assunto|temas?|t[íi]tulo|t[óo]picos?|oggetto|titolo|onderwerp|тем[аы]|件名|タイトル|主题|标题|제목)$/i;

const cellsOf = (row: ElementNode) => row.children.filter(({ tag }) => tag === 'td' || tag === 'th');

export function isInTitleColumn({ parent: cell }: ElementNode, { elements }: Snapshot): boolean {
  const table = cell?.tag === 'td' ? cell.parent?.parent?.parent : undefined;
  if (!cell || table?.tag !== 'table') return false;
  let first = table.index;
  while (first < cell.index && elements[first]!.tag !== 'tr') first++;
  const header = cellsOf(elements[first]!)[cellsOf(cell.parent!).indexOf(cell)];
  return header !== undefined && header !== cell && TITLE_HEADER.test(textOf(header).trim());
}
