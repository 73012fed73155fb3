export { type AnnotatedPage, type Pairing, pairAnnotations } from './annotated-pages.js';
export { type Body, type Capture, OUTCOMES, type Outcome } from './capture.js';
export { type Verification, verifyStudy } from './integrity.js';
export { type LabelRun, listLabelRuns } from './label-runs.js';
export { type LabelOptions, labelStudy, labelStudyWith } from './label-study.js';
export { type Recorded, Recorder, type RecorderOptions } from './recorder.js';
export { readPage, type StoredPage } from './stored-page.js';
export { FORMAT_VERSION, type Run, Study } from './study.js';
export { type ViewOptions, Views } from './views.js';
