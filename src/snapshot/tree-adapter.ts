// Lets parse5 build the page model's own nodes, so that no second tree is made. Comments and the doctype are dropped.

import { html, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5';
import {
  type Attribute,
  checkLimits,
  type ElementNode,
  MAX_ELEMENTS,
  PageLimitError,
  type PageNode,
  type TextNode,
} from './model.js';

export interface ParsedElement extends ElementNode {
  readonly namespace: html.NS;
  /** A template's inert content. */
  content: ParsedElement | undefined;
}

type Comment = null;
export type ParsedTree = TreeAdapterTypeMap<
  PageNode | Comment,
  ParsedElement,
  PageNode | Comment,
  ParsedElement,
  ParsedElement,
  ParsedElement,
  Comment,
  TextNode,
  ParsedElement,
  never
>;

// One adapter serves every parse: a new one each time makes V8 discard the parser's compiled code.
const counts = { depth: 0, elements: 0, comments: 0 };
let documentMode = html.DOCUMENT_MODE.NO_QUIRKS;
/** Text that a comment follows. As in a browser, the next text is a node of its own. */
const ended = new WeakSet<TextNode>();
/** The attribute names of `html` and `body`, to which any number of later tags may add. */
const namesOf = new WeakMap<ElementNode, Set<string>>();

/** Spelt out, since adding fields to `createElement`'s result would copy or reshape every element. */
function node(tag: string, namespace: html.NS, attributes: Attribute[]): ParsedElement {
  return {
    tag,
    attributes,
    children: [],
    parent: null,
    index: -1,
    end: -1,
    facts: undefined,
    namespace,
    content: undefined,
  };
}

function insert(parent: ElementNode, child: PageNode, at: number): void {
  child.parent = parent;
  // A first push would reserve room for seventeen.
  if (!parent.children.length) parent.children = [child];
  else if (at === parent.children.length) parent.children.push(child);
  else parent.children.splice(at, 0, child);
}

function insertText(parent: ElementNode, text: string, at: number): void {
  const before = at ? parent.children[at - 1] : undefined;
  if (before?.tag === null && !(counts.comments && ended.has(before))) before.text += text;
  else insert(parent, { tag: null, text, parent }, at);
}

const adapter: Partial<TreeAdapter<ParsedTree>> = {
  createDocument() {
    counts.depth = counts.elements = counts.comments = 0;
    documentMode = html.DOCUMENT_MODE.NO_QUIRKS;
    return node('#document', html.NS.HTML, []);
  },
  createDocumentFragment: () => node('#fragment', html.NS.HTML, []),
  // Limits apply while parsing, since parse5's time is quadratic in depth.
  createElement(tag, namespace, attributes) {
    checkLimits(0, ++counts.elements);
    return node(tag, namespace, attributes);
  },
  createCommentNode() {
    if (++counts.comments > MAX_ELEMENTS)
      throw new PageLimitError('too_large', `The page has over ${MAX_ELEMENTS} comments.`);
    return null;
  },
  onItemPush: () => checkLimits(++counts.depth, 0),
  onItemPop: () => void counts.depth--,

  appendChild(parent, child) {
    if (child) return insert(parent, child, parent.children.length);
    const last = parent.children.at(-1);
    if (last?.tag === null) ended.add(last);
  },
  insertBefore: (parent, child, next) => insert(parent, child!, parent.children.lastIndexOf(next!)),
  insertText: (parent, text) => insertText(parent, text, parent.children.length),
  insertTextBefore: (parent, text, next) => insertText(parent, text, parent.children.lastIndexOf(next!)),
  detachNode(child) {
    child!.parent?.children.splice(child!.parent.children.lastIndexOf(child!), 1);
    (child as ElementNode).parent = null;
  },
  adoptAttributes(element, attributes) {
    const names = namesOf.get(element) ?? new Set(element.attributes.map(({ name }) => name));
    namesOf.set(element, names);
    for (const attribute of attributes) {
      if (!names.has(attribute.name)) element.attributes.push(attribute);
      names.add(attribute.name);
    }
  },
  setTemplateContent: (template, content) => void (template.content = content),
  setDocumentMode: (_document, mode) => void (documentMode = mode),
  setDocumentType: () => undefined,

  getTemplateContent: (template) => template.content!,
  getDocumentMode: () => documentMode,
  getChildNodes: ({ children }) => children,
  getParentNode: (child) => child!.parent as ParsedElement | null,
  getAttrList: ({ attributes }) => attributes,
  getTagName: ({ tag }) => tag,
  getNamespaceURI: ({ namespace }) => namespace,
};

/** The rest of the interface serves fragments, source locations and the serialiser. */
export const treeAdapter = adapter as TreeAdapter<ParsedTree>;
