// Loads a page as the server sends it, running no script.

import { isHtmlType, mediaTypeOf } from '../base/media-type.js';
import { quoted } from '../base/text.js';
import { attribute, MAX_PAGE_BYTES } from '../snapshot/model.js';
import { decodedBytes, headerOf, snapshotOf } from '../store/body.js';
import type { Body } from '../store/capture.js';
import { LoadError } from './failure.js';
import type { HttpClient, HttpRequest, HttpResponse } from './http-client.js';
import type { Loaded, Loader } from './loader.js';

type Head = Pick<HttpResponse, 'status' | 'headers'>;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MOST_STUB_BYTES = 2048;
const MOST_ERROR_BYTES = 2 ** 20;

/** With no type given, the body decides. */
function mayBeHtml({ headers }: Head): boolean {
  const type = mediaTypeOf(headers);
  return !type.essence || isHtmlType(type);
}

const PAGE_REQUEST: HttpRequest = {
  headers: { accept: 'text/html,application/xhtml+xml,*/*;q=0.1', 'accept-encoding': 'gzip, deflate, br' },
  cap: (head) => (head.status >= 300 ? MOST_ERROR_BYTES : mayBeHtml(head) ? MAX_PAGE_BYTES : 0),
};

/** What the head of a response means for the crawl. */
export function loadedHead(head: Head): Loaded {
  const location = REDIRECTS.has(head.status) ? headerOf(head, 'location') : undefined;
  return {
    status: head.status,
    // Headers are read as Latin-1, but servers write addresses in UTF-8.
    location: location && Buffer.from(location, 'latin1').toString(),
    retryAfter: headerOf(head, 'retry-after'),
  };
}

/** Where a stub page forwards to with `<meta http-equiv=refresh>`. */
function refreshTarget(body: Body, url: URL): string | undefined {
  if (body.bytes.length > MOST_STUB_BYTES) return undefined;
  try {
    const bytes = decodedBytes(body);
    if (bytes.length > 4 * MOST_STUB_BYTES || !/refresh/i.test(Buffer.from(bytes).toString('latin1'))) return undefined;
    const { elements } = snapshotOf(body, { url: url.href }, 'static', bytes);
    const meta = elements.find((element) => attribute(element, 'http-equiv')?.toLowerCase() === 'refresh');
    const target = /^\s*[0-5]\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(
      (meta && attribute(meta, 'content')) ?? '',
    )?.[1];
    return target && URL.parse(target, url.href)?.href !== url.href ? target : undefined;
  } catch {
    // The recorder names what is wrong with the body.
    return undefined;
  }
}

export async function loadDocument(client: HttpClient, url: URL, more: Record<string, string> = {}): Promise<Loaded> {
  const response = await client.get(url, { ...PAGE_REQUEST, headers: { ...PAGE_REQUEST.headers, ...more } });
  const { status, headers, bytes, cut } = response;
  const loaded = loadedHead(response);
  if (status < 300 && !mayBeHtml(response)) {
    throw new LoadError('not_html', `The content type is ${quoted(headerOf(response, 'content-type')!)}.`, {
      loaded,
    });
  }
  if (status < 300 && cut) {
    throw new LoadError('too_large', `The body is over ${MAX_PAGE_BYTES / 2 ** 20} MiB.`, { loaded });
  }
  if (cut) return loaded;
  const body: Body = { format: 'html', headers, bytes };
  return { ...loaded, body, location: status === 200 ? refreshTarget(body, url) : loaded.location };
}

export const httpLoader = ({ client }: { client: HttpClient }): Loader => ({
  mode: 'static',
  load: (url) => loadDocument(client, url),
});
