// HTML to the page model, through parse5, so that bad markup is repaired as a browser repairs it.

import { Parser } from 'parse5';
import { type MediaType, XHTML } from '../base/media-type.js';
import { buildSnapshot, type PageIdentity } from './build.js';
import { decodePieces } from './decode.js';
import {
  appendElement,
  attribute,
  checkLimits,
  type ElementNode,
  MAX_PAGE_BYTES,
  PageLimitError,
  type Snapshot,
  type TextNode,
} from './model.js';
import { attachShadowRoot, declaresShadowRoot } from './shadow.js';
import { RunTokenizer } from './tokenizer.js';
import { type ParsedElement, type ParsedTree, treeAdapter } from './tree-adapter.js';
import { parseXml } from './xml.js';

/** Supplies a frame's document as HTML, for archives that hold one. */
export type FrameSource = (frame: ElementNode) => string | undefined;

// Their content is code, or a fallback that no current browser shows.
const isEmptied = ({ tag }: ElementNode): boolean =>
  tag === 'script' || tag === 'noscript' || tag === 'iframe' || tag === 'noembed' || tag === 'noframes';

/** `html` is a text, or what `decodePieces` gives. */
export function parseHtml(html: string | string[], identity: PageIdentity, frameSource?: FrameSource): Snapshot {
  return buildSnapshot(new PageBuilder(frameSource).document([html].flat(), 1), identity, 'static');
}

/** A response, or with no `type` a local HTML file, in the syntax and the encoding that a browser would take it in. */
export function parseBytes(bytes: Uint8Array, type: MediaType | undefined, identity: PageIdentity): Snapshot {
  const root = new PageBuilder().document(decodePieces(bytes, type), 1, type?.essence === XHTML);
  return buildSnapshot(root, identity, 'static');
}

/** Builds one page with its frames, and keeps the totals that limits apply to. */
class PageBuilder {
  private elements = 0;
  private length = 0;

  constructor(private readonly frameSource?: FrameSource) {}

  document(pieces: string[], depth: number, isXml = false): ElementNode {
    for (const { length } of pieces) this.length += length;
    if (this.length > MAX_PAGE_BYTES) {
      throw new PageLimitError('too_large', `The page is over ${MAX_PAGE_BYTES / 2 ** 20} MiB, with its frames.`);
    }
    const root = (isXml ? parseXml(pieces.join('')) : parseDocument(pieces).children[0]) as ParsedElement;
    this.finish(root, depth);
    return root;
  }

  private finish(element: ParsedElement, depth: number): void {
    checkLimits(depth, ++this.elements);
    if (isEmptied(element)) element.children = [];
    else this.finishChildren(element, depth);
    if (element.tag === 'iframe' || element.tag === 'frame') {
      const markup = this.frameSource?.(element) ?? attribute(element, 'srcdoc');
      if (markup) appendElement(element, this.document([markup], depth + 1)).facts = { scoped: true };
    }
  }

  private finishChildren(element: ParsedElement, depth: number): void {
    let shadow: ParsedElement | undefined;
    for (const child of element.children as (ParsedElement | TextNode)[]) {
      if (child.tag === null) continue;
      this.finish(child, depth + 1);
      if (child.content && !shadow && declaresShadowRoot(child, element)) {
        shadow = child;
        shadow.children = child.content.children;
        this.finishChildren(shadow, depth);
      }
      child.content = undefined;
    }
    if (shadow) attachShadowRoot(element, shadow);
  }
}

/** The document as parsed: templates hold their content, and no shadow root or frame is attached. */
export function parseDocument(pieces: string[]): ParsedElement {
  const parser = new Parser<ParsedTree>({ treeAdapter });
  (parser.tokenizer = new RunTokenizer(parser.options, parser)).read(pieces);
  return parser.document;
}
