export * from './annotate/index.js';
export * from './attack/index.js';
export { crawlDemo } from './demo/crawl-demo.js';
export { type DemoServer, serveDemo } from './demo/server.js';
export { type StudyTraining, trainOnStudy } from './train-on-study.js';
export { validate } from './validation/validate.js';
export { validationText } from './validation/validation-text.js';
