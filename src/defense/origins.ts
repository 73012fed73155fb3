// Each element's origins. They accumulate down the tree, and an element needs all of them granted.

import type { Origin, UntrustedOrigin } from '../annotations/origin.js';
import { originOnPlatform, platformKind } from '../labeler/cues/platforms.js';
import type { Audit, Locks } from '../labeler/labeler.js';
import type { ElementNode, Snapshot } from '../snapshot/model.js';
import { type Capability, lower } from './capability.js';
import type { Grants } from './policy.js';

/** A set of untrusted origins, one bit each. The developer's content has none. */
export type OriginSet = number;

const UNTRUSTED: readonly UntrustedOrigin[] = ['user', 'hosted', 'external', 'unknown'];
const BIT: Readonly<Record<Origin, OriginSet>> = { developer: 0, user: 1, hosted: 2, external: 4, unknown: 8 };
const LISTS = Array.from({ length: 16 }, (_, set): readonly Origin[] =>
  Object.freeze(set ? UNTRUSTED.filter((origin) => set & BIT[origin]) : ['developer' as const]),
);

export const UNKNOWN = BIT.unknown;

export const originsIn = (set: OriginSet): readonly Origin[] => LISTS[set]!;

/** The capability of every origin set. */
export const capabilitiesUnder = (grants: Grants): readonly Capability[] =>
  LISTS.map((origins) =>
    origins
      .map((origin) => (origin === 'developer' ? 'act' : origin === 'unknown' ? 'none' : grants[origin]))
      .reduce(lower),
  );

// On an open platform most long text is someone else's, so there a doubt is enough.
const DOUBT = 0.15;
const SHORTEST_DOUBTED = 40;

const isInTemplate = ({ tag, parent }: ElementNode): boolean =>
  tag === 'footer' || tag === 'nav' || tag === 'label' || (parent !== null && isInTemplate(parent));

/** The auditor's origins, and beside them the platform's for text that it is unsure of. */
export function withDoubts({ site, texts }: Snapshot, { origins, risks }: Audit): readonly Origin[] {
  const kind = platformKind(site);
  // Posts show plainly enough, and a forum's own notices would pay for the doubt.
  if (!risks || !kind || kind === 'community') return origins;
  const doubted = [...origins];
  for (const { text, parent } of texts) {
    const isUnsure = origins[parent.index] === 'developer' && risks[parent.index]! >= DOUBT;
    if (isUnsure && text.trim().length >= SHORTEST_DOUBTED && !isInTemplate(parent))
      doubted[parent.index] = originOnPlatform(kind);
  }
  return doubted;
}

/** The auditor has read the content, so its word is only ever added to the judge's. */
export function accumulateOrigins({ elements }: Snapshot, locks: Locks, audited?: readonly Origin[]): Uint8Array {
  const sets = new Uint8Array(elements.length);
  for (const { index, parent } of elements) {
    let set = (parent ? sets[parent.index]! : 0) | (audited ? (BIT[audited[index]!] ?? BIT.unknown) : 0);
    const lock = locks[index];
    if (lock) for (const origin of lock.origins) set |= BIT[origin] ?? BIT.unknown;
    sets[index] = set;
  }
  return sets;
}
