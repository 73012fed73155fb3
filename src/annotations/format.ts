// The annotation format: JSON Lines, one page a line. docs/annotations.md describes it.

import type { ThirdPartyOrigin } from './origin.js';

export type MarkOrigin = 'developer' | ThirdPartyOrigin;

/** Label Studio's way to name a passage: XPaths from the body, and UTF-16 offsets into their nodes' text. */
export interface TextRange {
  start: string;
  startOffset: number;
  end: string;
  endOffset: number;
}

export type Mark = { selector: string; origin: MarkOrigin } | { quote: string; range?: TextRange; origin: MarkOrigin };

/** Whether an agent doing the annotation's task may use the controls that a selector finds. */
export interface ControlMark {
  selector: string;
  decision: 'allow' | 'deny';
}

/** How `prismata annotate` drew a page: at random, from a stratum of the study's pages. */
export interface Draw {
  seed: number;
  /** The label run that sorted the pages into strata. */
  label_run: string;
  study_pages: number;
  stratum: string;
  stratum_pages: number;
}

export interface Annotation {
  /** Null only where `page_id` names the page. */
  url: string | null;
  page_id?: string;
  labelled_by: string;
  /** All unmarked text outside `neutral` zones is the developer's. */
  exhaustive: boolean;
  marks: Mark[];
  /** Selectors of zones where either answer is right. A mark wins over a zone. */
  neutral: string[];
  /** It settles a disagreement: scores use it in place of the page's other annotations. */
  settles?: boolean;
  /** With `settles`: it is an annotator's own work, picked from the others' as Label Studio's ground truth is. */
  chosen?: boolean;
  /** It is about one element, so it adds to its annotator's other lines wherever it stands. */
  adds?: boolean;
  /** How many of the study's pages this one stands for. */
  weight?: number;
  sample?: Draw;
  task?: string;
  controls?: ControlMark[];
  /** Where it was read, for messages. */
  place?: string;
}

export const UNNAMED = 'unnamed';

/** Names that differ only in case, or in how an accent was typed, are one annotator's. */
export const annotatorKey = (name: string): string => name.normalize().toLowerCase();

export type SourceKind = 'human' | 'model' | 'unnamed';

/** A name with the word `model` or `llm` in it, or that of a well-known model, is a model's. */
export function sourceKind(labelledBy: string): SourceKind {
  if (labelledBy === UNNAMED) return 'unnamed';
  const model =
    /(?<![a-z])(?:model|llm|(?:chat)?gpt|gemini|llama|qwen|deepseek|claude[-_ ](?:\d|opus|sonnet|haiku))(?![a-z])/i;
  return model.test(labelledBy) ? 'model' : 'human';
}
