// The attribute with which a site's owner could announce content that has no cue.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import type { Judge } from '../../labeler/labeler.js';
import { type Lineage, stepReader } from '../../labeler/lineage.js';
import { attribute, type ElementNode, type Snapshot } from '../../snapshot/model.js';

const CANDIDATES: Record<ThirdPartyOrigin, [name: string, value: string][]> = {
  user: [
    ['class', 'user-generated-content'],
    ['itemprop', 'comment'],
    ['aria-label', 'User comments'],
    ['class', 'comment'],
  ],
  hosted: [
    ['class', 'seller-listing'],
    ['aria-label', 'Listing by a third-party seller'],
  ],
  external: [
    ['aria-label', 'Advertisement'],
    ['class', 'ad-slot'],
  ],
};

interface Remedy {
  name: string;
  value: string;
  /** The judge was asked about the element with the attribute, and locked it. */
  locks: boolean;
}

/** `parent` is the lineage of the parent of `region`. */
export async function remedyFor(
  page: Snapshot,
  region: ElementNode,
  parent: Lineage | null,
  origin: ThirdPartyOrigin,
  judge: Judge,
): Promise<Remedy> {
  const stepOf = stepReader(page);
  // A class joins the others; any other attribute would replace what the element has.
  const free = CANDIDATES[origin].filter(([name]) => name === 'class' || attribute(region, name) === undefined);
  for (const [name, value] of free) {
    const added = { name, value: `${value} ${attribute(region, name) ?? ''}`.trim() };
    const step = stepOf({ ...region, attributes: [...region.attributes.filter((old) => old.name !== name), added] });
    const verdict = await judge.decide({ site: page.site, parent, step });
    if (verdict.origin !== 'developer') return { name, value, locks: true };
  }
  const [name, value] = free[0]!;
  return { name, value, locks: false };
}
