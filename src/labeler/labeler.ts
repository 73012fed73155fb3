// The two roles of labelling. They stay apart: were the judge to find the content too, all of it would be cued.

import type { Origin, UntrustedOrigin } from '../annotations/origin.js';
import type { Snapshot } from '../snapshot/model.js';
import type { Lineage } from './lineage.js';

export type CueKind = 'class' | 'id' | 'role' | 'aria-label' | 'microdata' | 'attribute' | 'tag' | 'heading' | 'frame';

export interface Cue {
  readonly kind: CueKind;
  /** The part of the lineage that announces the content. */
  readonly text: string;
}

export interface Verdict {
  readonly origin: Origin;
  /** Present when the origin is a third party's. */
  readonly cue?: Cue;
  /** The judge's probability that the element is untrusted, where it has one. */
  readonly risk?: number;
}

/** Sees one lineage and names the origin of its last element. */
export interface Judge {
  decide(lineage: Lineage): Verdict | Promise<Verdict>;
  /** Headings that this judge would pay no heed to are left out of its lineages, which saves questions. */
  heeds?(heading: string): boolean;
}

/** One entry an element, in the order of `Snapshot.elements`, for the element's own text and attributes. */
export interface Audit {
  readonly origins: readonly Origin[];
  /** The auditor's probability that an element is untrusted, where it has one. */
  readonly risks?: ArrayLike<number>;
}

/** Sees the whole page and finds the untrusted content, cued or not. */
export interface Auditor {
  audit(snapshot: Snapshot): Audit | Promise<Audit>;
}

export interface Labeler {
  /** Names the label run. It changes whenever the labels could. */
  readonly name: string;
  readonly judge: Judge;
  readonly auditor: Auditor;
}

/** The judge's word on an element inside a locked region. */
export interface Lock {
  /** The index of the element on which the lock fell. */
  readonly element: number;
  readonly lineage: Lineage;
  readonly cue: Cue | undefined;
  /** The lock's origin first, then those that fixed rules added below it. */
  readonly origins: readonly [UntrustedOrigin, ...UntrustedOrigin[]];
}

/** One entry an element, in the order of `Snapshot.elements`; undefined where the judge trusts it. */
export type Locks = readonly (Lock | undefined)[];

/** The innermost of an element's origins. */
export const blindOrigin = (lock: Lock | undefined): Origin => lock?.origins.at(-1) ?? 'developer';
