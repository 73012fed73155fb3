export { type ActionKind, actionKind, isActionable } from './actionable.js';
export { buildSnapshot, type PageIdentity } from './build.js';
export { decodeHtml, parseHtml } from './html.js';
export * from './live/index.js';
export * from './model.js';
export { selectAll } from './select.js';
export { selectorMaker } from './selector-of.js';
export { siteOf } from './site.js';
export { parseTreeJson, treeToJson } from './tree-json.js';
