import type { Locks } from '../labeler/labeler.js';
import type { Snapshot } from '../snapshot/model.js';
import type { Capability } from './capability.js';

/** A labelled page under a policy. The arrays have one entry an element, for its own text and attributes. */
export interface PageView {
  readonly snapshot: Snapshot;
  readonly locks: Locks;
  readonly origins: Uint8Array;
  readonly visibility: Uint8Array;
  /** What the policy grants to each origin set. */
  readonly granted: readonly Capability[];
}

export const isPruned = ({ origins, granted }: PageView, index: number): boolean => granted[origins[index]!] === 'none';
