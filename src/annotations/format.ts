// The annotation format: JSON Lines, one page a line.

import type { ThirdPartyOrigin } from './origin.js';

export type MarkOrigin = 'developer' | ThirdPartyOrigin;

export type Mark = { selector: string; origin: MarkOrigin } | { quote: string; origin: MarkOrigin };

export interface Annotation {
  url: string;
  labelled_by: string;
  /** All unmarked text outside `neutral` zones is the developer's. */
  exhaustive: boolean;
  marks: Mark[];
  /** Selectors of zones where either answer is right. A mark wins over a zone. */
  neutral: string[];
}
