export type { Annotation, Mark, MarkOrigin } from './format.js';
export { type LocatedMarks, locateMarks, type Truth } from './locate.js';
export * from './origin.js';
