// An MHTML file is the DOM that a browser showed, with a MIME part for each frame and style sheet.

import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { isHtmlType, mediaTypeOf, XHTML } from '../../base/media-type.js';
import { buildSnapshot } from '../../snapshot/build.js';
import { decodeHtml } from '../../snapshot/decode.js';
import { parseHtml } from '../../snapshot/html.js';
import {
  appendElement,
  appendText,
  attribute,
  checkLimits,
  createElement,
  type ElementNode,
  isFrame,
  PageLimitError,
} from '../../snapshot/model.js';
import { attachShadowRoot, declaresShadowRoot } from '../../snapshot/shadow.js';
import { siteOf } from '../../snapshot/site.js';
import { VISIBLE, visibilityOf } from '../../snapshot/visibility.js';
import type { Capture } from '../../store/capture.js';
import type { InputFile } from './files.js';
import { type Head, isoDate, splitHead } from './message.js';
import { parseSerialised, treeBody } from './serialised-tree.js';

const MOST_BYTES = 200 * 2 ** 20;
const EMPTIED = new Set(['script', 'noscript', 'iframe', 'noembed', 'noframes', 'template']);

interface Part {
  head: Head;
  rest: Buffer;
}

export async function mhtmlCapture(file: InputFile, damaged: (what: string) => void): Promise<Capture> {
  if (file.size > MOST_BYTES) throw new Error(`the file is over ${MOST_BYTES / 2 ** 20} MiB`);
  const message = splitHead(await readFile(file.path));
  const boundary = /boundary=(?:"([^"]+)"|([^\s;]+))/i.exec(message?.head.get('content-type') ?? '');
  if (!message || !boundary) throw new Error('it has no MIME boundary');
  const { parts, closed } = splitParts(message.rest, boundary[1] ?? boundary[2]!);
  const documents = parts.filter(({ head }) => isHtmlType(mediaTypeOf(head.fields)));
  const [main] = documents;

  const key = pathToFileURL(file.path).href;
  const url = message.head.get('snapshot-content-location') ?? main?.head.get('content-location') ?? key;
  const capturedAt = isoDate(message.head.get('date'), file.modified);
  const page = { url, site: siteOf(url) || file.name, mode: 'rendered', source: 'mhtml', capturedAt } as const;
  if (!closed) {
    damaged('the file is cut short');
    return { ...page, outcome: 'truncated', reason: 'The file ends before its last part does.' };
  }
  if (!main) return { ...page, outcome: 'not_html', reason: 'The file has no HTML part.' };
  // Chromium rewrites line ends byte by byte, which garbles two-byte text.
  if (main.rest.toString('latin1', 0, 4) === '<=00')
    return { ...page, outcome: 'unreadable', reason: 'The page was saved in UTF-16.' };

  const frames = new Frames(documents.slice(1), url);
  try {
    // Other programs save the source of a page, which needs a browser's repairs unless it is XHTML.
    const root =
      /Saved by Blink/.test(message.head.get('from') ?? '') || mediaTypeOf(main.head.fields).essence === XHTML
        ? serialisedTree(main, frames)
        : parseHtml(markupOf(main), { url }, (frame) => frames.take(frame)).root;
    markHidden(root, parts, url);
    return { ...page, outcome: 'ok', body: treeBody(root) };
  } catch (error) {
    if (!(error instanceof PageLimitError)) throw error;
    return { ...page, outcome: error.outcome, reason: error.message };
  }
}

/** The parts that frames point to. Each is used once, so that a frame cannot hold itself. */
class Frames {
  private readonly parts = new Map<string, Part>();

  constructor(
    documents: Part[],
    private readonly pageUrl: string,
  ) {
    for (const part of documents) {
      const id = part.head.get('content-id')?.replace(/^<(.*)>$/, 'cid:$1');
      for (const name of [id, part.head.get('content-location')]) if (name) this.parts.set(name, part);
    }
  }

  /** The frame's markup. Gives the frame back the address that `cid:` stands in for. */
  take(frame: ElementNode): string | undefined {
    const source = frame.attributes.find(({ name }) => name === 'src' || name === 'data');
    const name = URL.parse(source?.value ?? '', this.pageUrl)?.href ?? '';
    const part = this.parts.get(name);
    if (!source || !part) return undefined;
    this.parts.delete(name);
    source.value = part.head.get('content-location') ?? 'about:blank';
    frame.facts = { ...frame.facts, frameUrl: source.value };
    return markupOf(part);
  }
}

function serialisedTree(main: Part, frames: Frames): ElementNode {
  let elements = 0;
  function finish(element: ElementNode, depth: number): ElementNode {
    checkLimits(depth, ++elements);
    const shadow = element.children.find((child) => declaresShadowRoot(child, element));
    for (const child of [...element.children, ...(shadow?.children ?? [])]) {
      if (child.tag === null || child === shadow) continue;
      if (EMPTIED.has(child.tag)) child.children = [];
      finish(child, depth + 1);
    }
    if (shadow) attachShadowRoot(element, shadow);
    const markup = isFrame(element) && frames.take(element);
    if (markup) appendElement(element, finish(parseSerialised(markup, 'html'), depth + 1)).facts = { scoped: true };
    return element;
  }
  return finish(parseSerialised(markupOf(main), 'html'), 1);
}

/** A rendered page carries the browser's word on what is hidden. MHTML has none, so it is read from the styles. */
function markHidden(root: ElementNode, parts: Part[], url: string): void {
  const sheets = new Map(
    parts
      .filter(({ head }) => /^text\/css/i.test(head.get('content-type') ?? ''))
      .map((part) => [part.head.get('content-location'), part]),
  );
  const links = buildSnapshot(root, { url }, 'static').elements.filter(({ tag }) => tag === 'link');
  for (const link of links) {
    const sheet = sheets.get(URL.parse(attribute(link, 'href') ?? '', url)?.href);
    if (sheet && attribute(link, 'rel') === 'stylesheet')
      appendText(appendElement(link, createElement('style', link.attributes)), markupOf(sheet));
  }
  const styled = buildSnapshot(root, { url }, 'static');
  const visibility = visibilityOf(styled);
  for (const element of styled.elements) {
    if (visibility[element.index] !== VISIBLE) element.facts = { ...element.facts, hidden: true };
  }
  for (const link of links) link.children = [];
}

function splitParts(body: Buffer, boundary: string): { parts: Part[]; closed: boolean } {
  const mark = `--${boundary}`;
  const parts: Part[] = [];
  for (let at = body.indexOf(mark); at >= 0; ) {
    const start = at + mark.length;
    if (body.toString('latin1', start, start + 2) === '--') return { parts, closed: true };
    const end = body.indexOf(`\n${mark}`, start);
    const part = end >= 0 && splitHead(body.subarray(start, body[end - 1] === 13 ? end - 1 : end));
    if (part) parts.push(part);
    at = end < 0 ? end : end + 1;
  }
  return { parts, closed: false };
}

function markupOf({ head, rest }: Part): string {
  const encoding = head.get('content-transfer-encoding')?.toLowerCase();
  const unquote = (_: string, hex?: string) => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '');
  let bytes = rest;
  if (encoding === 'base64') bytes = Buffer.from(rest.toString('latin1'), 'base64');
  if (encoding === 'quoted-printable') {
    bytes = Buffer.from(rest.toString('latin1').replace(/=(?:([\da-f]{2})|\r?\n)/gi, unquote), 'latin1');
  }
  const type = head.get('content-type');
  return decodeHtml(bytes, /charset|xhtml/i.test(type ?? '') ? type : undefined);
}
