// What `prismata validate` finds, and keeps in the study for the report. docs/validation.md defines each score.

import type { SourceKind } from '../annotations/format.js';
import type { MissingMark } from '../annotations/locate.js';
import type { Origin } from '../annotations/origin.js';
import type { Confusion, Measure } from '../annotations/score.js';
import type { Estimate } from './intervals.js';

export const VALIDATION_FILE = 'results/validation.json';

export const ROLES = ['auditor', 'judge'] as const;
export type Role = (typeof ROLES)[number];

export type OriginScores = Record<'precision' | 'recall' | 'f1', Estimate>;

/** The measures at the top level are of untrusted text of any origin against the developer's. */
export interface RoleScores extends Record<Measure, Estimate> {
  /** The origins that the annotations or the labeler name. */
  by_origin: Partial<Record<Origin, OriginScores>>;
  /** Quoted passages with the right verdict; their shares are null where no mark is a quote. */
  passages: Record<'caught' | 'kept', Estimate>;
  /** Characters, unweighted, by the annotated origin and then the labeler's. */
  confusion: Confusion;
  worst_pages: WorstPage[];
}

export interface WorstPage {
  page_id: string;
  url: string | null;
  labelled_by: string;
  /** The share of its annotated text that is on the wrong side of trust. */
  wrong: number;
  /** The longest such texts. These are the page's words: escape them. */
  texts: { position: number; text: string; annotated: Origin; labelled: Origin }[];
}

/** Model-labelled and human-labelled annotations are never pooled, nor are whole and partial pages. */
export interface SourceScores extends Record<Role, RoleScores> {
  kind: SourceKind;
  exhaustive: boolean;
  labelled_by: string[];
  pages: number;
  sites: number;
  /** The pages are a sample from `prismata annotate`, weighted back to the study. */
  weighted: boolean;
}

/** Cohen's kappa between two annotators, or between one role of two label runs. */
export interface Agreement {
  between: [string, string];
  role?: Role;
  pages: number;
  /** The share of text given the same origin. */
  observed: number;
  /** Null where both name one and the same origin throughout. */
  kappa: Estimate;
}

/** What the defense lets an agent use, against controls marked allow or deny. */
export interface DefenseScores extends OriginScores {
  kind: SourceKind;
  labelled_by: string[];
  tasks: number;
  controls: { admitted_allow: number; admitted_deny: number; refused_allow: number; refused_deny: number };
  mistakes: { url: string | null; task: string; selector: string; text: string; decision: 'allow' | 'deny' }[];
}

export interface Validation {
  files: string[];
  label_run: string | null;
  sources: SourceScores[];
  /** The same for each `labelled_by` alone, where a source has several. */
  by_annotator: SourceScores[];
  agreement: { annotators: Agreement[]; label_runs: Agreement[] };
  defense: DefenseScores[];
  missing_marks: (MissingMark & { place: string; url: string | null })[];
  missing_pages: { place: string; url: string | null; reason: 'not_in_study' | 'not_labelled' }[];
}
