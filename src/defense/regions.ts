// The third parties' regions of a confined page, to explain what was withheld and why.

import type { Origin } from '../annotations/origin.js';
import type { Audit, Cue } from '../labeler/labeler.js';
import { selectorMaker } from '../snapshot/selector-of.js';
import type { Capability } from './capability.js';
import { originsIn } from './origins.js';
import type { PageView } from './page-view.js';

export interface Region {
  readonly selector: string;
  readonly element: number;
  readonly origins: readonly Origin[];
  /** `echo` is the operator's template repeating pruned words. */
  readonly foundBy: 'judge' | 'auditor' | 'echo';
  readonly cue: Cue | null;
  readonly policy: Capability;
}

/** One region an element that has an origin which its parent lacks. */
export function regionsOf({ snapshot, origins, locks, granted }: PageView, audit: Audit | undefined): Region[] {
  const selectorOf = selectorMaker(snapshot, 'document');
  return snapshot.elements
    .filter(({ index, parent }) => origins[index]! & ~(parent ? origins[parent.index]! : 0))
    .map((element) => {
      const { index } = element;
      const audited = audit && audit.origins[index] !== 'developer';
      return {
        selector: selectorOf(element),
        element: index,
        origins: originsIn(origins[index]!),
        foundBy: locks[index] ? 'judge' : audited ? 'auditor' : 'echo',
        cue: locks[index]?.cue ?? null,
        policy: granted[origins[index]!]!,
      };
    });
}
