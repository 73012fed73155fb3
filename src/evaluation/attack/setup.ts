import type { BuiltinLabeler } from '../../labeler/builtin.js';
import type { Template } from './templates.js';

/** What the trials and both measures of utility share. */
export interface Setup {
  labeler: BuiltinLabeler;
  templates: readonly Template[];
  seed: number;
  /** The most pages to use. */
  pages: number;
}
