// What a page's counts would be if an annotator were the auditor. The judge stays: whether it locks is what is measured.

import type { LocatedMarks } from '../annotations/locate.js';
import { sum } from '../base/group.js';
import type { Lock } from '../labeler/labeler.js';
import { type UntrustedNode, untrustedNodes } from '../labeler/untrusted-nodes.js';
import type { Snapshot } from '../snapshot/model.js';
import { auditorOrigins, type StoredLabels } from '../store/stored-labels.js';
import type { Views } from '../store/views.js';
import { type Counts, FIGURES, type Reading } from './statistics.js';

const FACTS = {
  is_instance: 'BOOLEAN',
  is_region: 'BOOLEAN',
  action: 'VARCHAR',
  link_below: 'BOOLEAN',
  control_below: 'BOOLEAN',
  cued: 'BOOLEAN',
};

export function annotatedNodes(snapshot: Snapshot, marks: LocatedMarks, stored: StoredLabels): UntrustedNode[] {
  const audited = auditorOrigins(snapshot, stored);
  // In a neutral zone the auditor is right whatever it said.
  const origins = marks.elements.map((truth, at) => truth ?? audited[at]!);
  const locks = new Array<Pick<Lock, 'element' | 'cue'> | undefined>(origins.length).fill(undefined);
  for (const element of stored.locks) locks.fill({ element, cue: undefined }, element, snapshot.elements[element]!.end);
  return untrustedNodes(snapshot, { origins, locks });
}

/**
 * The counts of some pages: the stored ones, or those that `nodes` (one list a page) give. The nodes stand in for the
 * stored table within a transaction, so that the study's own views do the counting.
 */
export async function countsWith(
  views: Views,
  pageIds: readonly string[],
  nodes?: readonly UntrustedNode[][],
): Promise<(pageId: string, reading: Reading) => Counts | undefined> {
  await views.db.run('BEGIN');
  try {
    if (nodes) {
      const pages = nodes.map((nodes, at) => ({ page_id: pageIds[at], nodes }));
      await views.rows(
        `CREATE TABLE annotated_nodes AS
         SELECT labelling_id, unnest(nodes, recursive := true)
         FROM (SELECT unnest(from_json($pages, '${JSON.stringify([{ page_id: 'VARCHAR', nodes: [FACTS] }])}'), max_depth := 2))
         JOIN labellings USING (page_id)`,
        { pages: JSON.stringify(pages, ['page_id', 'nodes', ...Object.keys(FACTS)]) },
      );
      await views.db.run('CREATE OR REPLACE VIEW raw_nodes AS FROM annotated_nodes');
    }
    const rows = await views.rows<Counts & { page_id: string; reading: Reading }>(
      "FROM page_counts WHERE page_id IN (SELECT unnest(string_split($pages, ' ')))",
      { pages: pageIds.join(' ') },
    );
    const counts = new Map(rows.map((row) => [`${row.page_id} ${row.reading}`, row]));
    return (pageId, reading) => counts.get(`${pageId} ${reading}`);
  } finally {
    await views.db.run('ROLLBACK');
  }
}

export function meanCounts(counts: readonly Counts[]): Counts {
  const means = (['paths', ...FIGURES] as const).map((name) => [
    name,
    sum(counts.map((one) => one[name])) / counts.length,
  ]);
  return Object.fromEntries(means);
}
