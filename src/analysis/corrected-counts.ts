// What a page's counts would be if an annotator were the auditor. The judge stays: whether it locks is what is measured.

import type { LocatedMarks } from '../annotations/locate.js';
import type { Lock } from '../labeler/labeler.js';
import { type UntrustedNode, untrustedNodes } from '../labeler/untrusted-nodes.js';
import type { Snapshot } from '../snapshot/model.js';
import { auditorOrigins, type StoredLabels } from '../store/stored-labels.js';
import type { Views } from '../store/views.js';
import { sqlFile } from './sql-files.js';
import { COUNTS, type Counts, READINGS, type Reading } from './statistics.js';

export function annotatedNodes(snapshot: Snapshot, marks: LocatedMarks, stored: StoredLabels): UntrustedNode[] {
  const audited = auditorOrigins(snapshot, stored);
  // In a neutral zone the auditor is right whatever it said.
  const origins = marks.elements.map((truth, at) => truth ?? audited[at]!);
  const locks = new Array<Pick<Lock, 'element' | 'cue'> | undefined>(origins.length).fill(undefined);
  for (const element of stored.locks) locks.fill({ element, cue: undefined }, element, snapshot.elements[element]!.end);
  return untrustedNodes(snapshot, { origins, locks });
}

/** Takes one list for each of a page's annotators, and gives the mean of their counts. */
export async function meanCounts(views: Views, lists: readonly UntrustedNode[][]): Promise<Record<Reading, Counts>> {
  const rows = await views.rows<Counts & { reading: Reading }>(sqlFile('annotated-counts'), {
    nodes: JSON.stringify(lists.flat()),
  });
  const means = (total?: Counts) =>
    Object.fromEntries(COUNTS.map((name) => [name, (total?.[name] ?? 0) / lists.length]));
  const byReading = READINGS.map((reading) => [reading, means(rows.find((row) => row.reading === reading))]);
  return Object.fromEntries(byReading);
}
