export * from './annotate/index.js';
export { validate } from './validation/validate.js';
export { validationText } from './validation/validation-text.js';
