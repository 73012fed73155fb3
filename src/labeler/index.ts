export { bibaParse, LineageCache } from './biba.js';
export { builtinLabeler } from './builtin.js';
export { labelPage, type PageLabels } from './label-page.js';
export * from './labeler.js';
export { describeLineage, type Lineage, type Step, stepsOf } from './lineage.js';
export { type OutlineLine, outline } from './outline.js';
export { outlineText } from './outline-text.js';
export { type UntrustedNode, untrustedNodes } from './untrusted-nodes.js';
