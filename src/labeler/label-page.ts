import type { Origin } from '../annotations/origin.js';
import type { Snapshot } from '../snapshot/model.js';
import { bibaParse, type LineageCache } from './biba.js';
import type { Labeler, Locks } from './labeler.js';

/** Both roles' labels, one entry an element. */
export interface PageLabels {
  readonly origins: readonly Origin[];
  readonly locks: Locks;
}

export async function labelPage(
  snapshot: Snapshot,
  { judge, auditor }: Labeler,
  cache?: LineageCache,
): Promise<PageLabels> {
  const locks = await bibaParse(snapshot, judge, cache);
  return { locks, origins: (await auditor.audit(snapshot)).origins };
}

/** Labelling failed somewhere on the page, so it cannot be measured. */
export const isDegraded = ({ origins, locks }: PageLabels): boolean =>
  origins.includes('unknown') || locks.some((lock) => lock?.origins[0] === 'unknown');
