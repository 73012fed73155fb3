// Reads back what the label runs said of chosen pages.

import type { Origin } from '../annotations/origin.js';
import type { Snapshot } from '../snapshot/model.js';
import type { Views } from './views.js';

export interface StoredLabels {
  /** The auditor's and the judge's origins, in the order of `Snapshot.texts`. */
  texts: { auditor: Origin[]; judge: Origin[] };
  /** The element that holds each of those texts. */
  holders: number[];
  /** The elements that the auditor distrusts. */
  nodes: { element: number; origin: Origin }[];
  /** The outermost elements that the judge locked. */
  locks: number[];
}

// The same labelling as the `labellings` view picks, unless it failed in part.
const LABELS = `
  WITH chosen AS (
    SELECT page_id, min(labelling_id) AS labelling_id FROM raw_labellings
    WHERE label_run = $run AND NOT degraded AND page_id IN (SELECT unnest(string_split($pages, ' ')))
    GROUP BY page_id
  ),
  texts AS (
    SELECT labelling_id, {auditor: list(origin ORDER BY position), judge: list(blind_origin ORDER BY position)} AS texts,
      list(element ORDER BY position) AS holders
    FROM raw_texts SEMI JOIN chosen USING (labelling_id) GROUP BY labelling_id
  ),
  nodes AS (
    SELECT labelling_id, list({element: element, origin: origin}) AS nodes
    FROM raw_nodes SEMI JOIN chosen USING (labelling_id) GROUP BY labelling_id
  ),
  locks AS (
    SELECT labelling_id, list(element) AS locks FROM raw_locks SEMI JOIN chosen USING (labelling_id) GROUP BY labelling_id
  )
  SELECT page_id, coalesce(texts.texts, {auditor: [], judge: []}) AS texts, coalesce(texts.holders, []) AS holders,
    coalesce(nodes.nodes, []) AS nodes, coalesce(locks.locks, []) AS locks
  FROM chosen LEFT JOIN texts USING (labelling_id) LEFT JOIN nodes USING (labelling_id) LEFT JOIN locks USING (labelling_id)`;

/** By page id. Pages that the run has not wholly labelled are absent. */
export async function storedLabels(
  views: Views,
  pageIds: readonly string[],
  labelRun = views.labelRun,
): Promise<Map<string, StoredLabels>> {
  const rows = await views.rows<StoredLabels & { page_id: string }>(LABELS, {
    run: labelRun ?? '',
    pages: pageIds.join(' '),
  });
  return new Map(rows.map(({ page_id, ...labels }) => [page_id, labels]));
}

/** A page's labels, unless another version of the parser numbered it otherwise: they would fall on the wrong elements. */
export function ifFitting({ texts }: Snapshot, labels: StoredLabels | undefined): StoredLabels | undefined {
  const fits =
    labels?.holders.length === texts.length && texts.every(({ parent }, at) => parent.index === labels.holders[at]);
  return fits ? labels : undefined;
}

/** In the order of `Snapshot.elements`. */
export function auditorOrigins({ elements }: Snapshot, { nodes }: StoredLabels): Origin[] {
  const origins = new Array<Origin>(elements.length).fill('developer');
  for (const { element, origin } of nodes) origins[element] = origin;
  return origins;
}
