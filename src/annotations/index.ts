export { type Annotation, type ControlMark, type Mark, type MarkOrigin, sourceKind } from './format.js';
export { type LocatedMarks, locateMarks, type MissingMark, type Passage, type Truth } from './locate.js';
export * from './origin.js';
export { parseAnnotations, readAnnotations } from './read.js';
export { type Confusion, confusionOf, type Measure, passageRatios, pooled, scorePages } from './score.js';
