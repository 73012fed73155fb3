export * from './attack-result.js';
export { type Estimate, estimateShare } from './intervals.js';
export { PAPER } from './paper.js';
export { type Figure, type Funnel, READINGS, type Reading, type Statistics, statistics } from './statistics.js';
export { statisticsText } from './statistics-text.js';
export { type Status, status, statusText } from './status.js';
export { type SourceScores, VALIDATION_FILE, type Validation } from './validation-result.js';
