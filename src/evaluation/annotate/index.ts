export { savedAnswers } from './answer-file.js';
export { type AnnotationServer, serveAnnotationPage } from './server.js';
export { Workbench, type WorkOptions } from './workbench.js';
