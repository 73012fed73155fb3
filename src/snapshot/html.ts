// HTML to the page model, through parse5, so that bad markup is repaired as a browser repairs it.

import { decodeBuffer } from 'encoding-sniffer';
import { type DefaultTreeAdapterMap, type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, Parser } from 'parse5';
import { buildSnapshot, type PageIdentity } from './build.js';
import {
  appendElement,
  appendText,
  attribute,
  checkLimits,
  createElement,
  type ElementNode,
  MAX_ELEMENTS,
  MAX_PAGE_BYTES,
  PageLimitError,
  type Snapshot,
} from './model.js';
import { attachShadowRoot, declaresShadowRoot } from './shadow.js';
import { RunTokenizer } from './tokenizer.js';

/** Supplies a frame's document as HTML, for archives that hold one. */
export type FrameSource = (frame: ElementNode) => string | undefined;

// Their content is code, or a fallback that no current browser shows.
const EMPTIED = new Set(['script', 'noscript', 'iframe', 'noembed', 'noframes']);

export function parseHtml(html: string, identity: PageIdentity, frameSource?: FrameSource): Snapshot {
  return buildSnapshot(new PageBuilder(frameSource).document(html, 1), identity, 'static');
}

/** Builds one page with its frames, and keeps the totals that limits apply to. */
class PageBuilder {
  private elements = 0;
  private length = 0;

  constructor(private readonly frameSource: FrameSource | undefined) {}

  document(markup: string, depth: number): ElementNode {
    if ((this.length += markup.length) > MAX_PAGE_BYTES) {
      throw new PageLimitError('too_large', `The page is over ${MAX_PAGE_BYTES / 2 ** 20} MiB, with its frames.`);
    }
    const root = parseDocument(markup).childNodes.find((node) => 'tagName' in node);
    return this.element(root!, depth);
  }

  private element(source: Dom.Element, depth: number): ElementNode {
    checkLimits(depth, ++this.elements);
    const element = createElement(source.tagName, source.attrs);
    if (!EMPTIED.has(element.tag)) this.addChildren(source, element, depth);
    if (element.tag === 'iframe' || element.tag === 'frame') {
      const markup = this.frameSource?.(element) ?? attribute(element, 'srcdoc');
      if (markup) appendElement(element, this.document(markup, depth + 1)).facts = { scoped: true };
    }
    return element;
  }

  private addChildren(source: Dom.ParentNode, element: ElementNode, depth: number): void {
    let shadow: ElementNode | undefined;
    for (const node of source.childNodes) {
      if (node.nodeName === '#text') appendText(element, (node as Dom.TextNode).value);
      else if (node.nodeName !== '#comment') {
        const child = appendElement(element, this.element(node as Dom.Element, depth + 1));
        if (shadow || !declaresShadowRoot(child, element)) continue;
        shadow = child;
        this.addChildren((node as Dom.Template).content, shadow, depth);
      }
    }
    if (shadow) attachShadowRoot(element, shadow);
  }
}

// One adapter serves every parse: a new one each time makes V8 discard the parser's compiled code.
const counts = { depth: 0, elements: 0, comments: 0 };
const treeAdapter: typeof defaultTreeAdapter = {
  ...defaultTreeAdapter,
  onItemPush: () => checkLimits(++counts.depth, 0),
  onItemPop: () => void counts.depth--,
  createElement(tag, namespace, attributes) {
    checkLimits(0, ++counts.elements);
    return defaultTreeAdapter.createElement(tag, namespace, attributes);
  },
  createCommentNode(data) {
    if (++counts.comments > MAX_ELEMENTS)
      throw new PageLimitError('too_large', `The page has over ${MAX_ELEMENTS} comments.`);
    return defaultTreeAdapter.createCommentNode(data);
  },
};

/** The parser's own tree. Limits apply while parsing, since parse5's time is quadratic in depth. */
export function parseDocument(html: string): Dom.Document {
  counts.depth = counts.elements = counts.comments = 0;
  const parser = new Parser<DefaultTreeAdapterMap>({ treeAdapter });
  parser.tokenizer = new RunTokenizer(parser.options, parser);
  parser.tokenizer.preprocessor.bufferWaterline = Number.POSITIVE_INFINITY;
  parser.tokenizer.write(html.includes('\r') ? html.replace(/\r\n?/g, '\n') : html, true);
  return parser.document;
}

/**
 * Decodes as a browser does: byte order mark, then the header's charset, then a `<meta>`, then the default, which is
 * windows-1252 for a response and UTF-8 for a local file (one with no `contentType`).
 */
export function decodeHtml(bytes: Uint8Array, contentType?: string): string {
  const charset = /charset\s*=\s*["']?([^\s"';]+)/i.exec(contentType ?? '')?.[1];
  return decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), {
    transportLayerEncodingLabel: charset,
    // Browsers also honour a `<meta>` that comes late in the head. The sniffer reads on even when it knows.
    maxBytes: charset ? 1024 : 65_536,
    defaultEncoding: contentType === undefined ? 'utf-8' : 'windows-1252',
  });
}
