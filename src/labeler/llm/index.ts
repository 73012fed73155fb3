export { type Model, ModelClient, type ModelUsage } from './client.js';
export { type Estimate, estimateRun, estimateText } from './estimate.js';
export { type ModelLabelerOptions, modelLabeler } from './model-labeler.js';
export type { Answer, Fields, Question } from './question.js';
export { type ModelSettings, ModelStopped, type Prices } from './settings.js';
