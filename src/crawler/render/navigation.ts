// The browser never fetches a top-level document itself. The crawler's client does, so that robots rules, limits and
// outcomes are those of a static crawl, and hands it over.

import type { CDPSession } from 'playwright-core';
import { mediaTypeOf, XHTML } from '../../base/media-type.js';
import { isWeb } from '../../base/url.js';
import { decodedBytes, headerOf, snapshotOf } from '../../store/body.js';
import { binaryBody } from '../../store/walls.js';
import { LoadError, statusFailure } from '../failure.js';
import type { HttpClient } from '../http-client.js';
import { loadDocument } from '../http-loader.js';
import type { Loaded } from '../loader.js';
import { MOST_REDIRECTS } from '../page-fetcher.js';
import { publicUrl } from '../settings.js';
import type { Interruptions } from './interruptions.js';

const LEFT_OUT = new Set(['content-encoding', 'content-length', 'transfer-encoding', 'content-disposition']);

/** A response in the form that the protocol takes. */
export interface Handover {
  responseCode: number;
  responseHeaders: { name: string; value: string }[];
  body: string;
}

/** Undefined where there is nothing to render: the fetcher or the recorder then names the outcome. */
export function handoverOf(loaded: Loaded, url: URL): Handover | undefined {
  const { status, body, location } = loaded;
  if (!body?.headers || statusFailure(loaded)) return undefined;
  // A redirect needs the browser only if it sets a cookie for the next request.
  if (location !== undefined && !(headerOf(body, 'set-cookie') && URL.parse(location, url.href)?.host === url.host)) {
    return undefined;
  }
  const { essence } = mediaTypeOf(body.headers);
  let bytes: Uint8Array;
  try {
    bytes = decodedBytes(body);
    // Chromium would draw broken XHTML as far as its first error.
    if (essence === XHTML && location === undefined) snapshotOf(body, { url: url.href }, 'static', bytes);
  } catch {
    return undefined;
  }
  if (location === undefined && (!bytes.length || binaryBody(bytes))) return undefined;
  const responseHeaders = body.headers
    .filter(([name]) => !LEFT_OUT.has(name))
    .flatMap(([name, values]) => values.split('\n').map((value) => ({ name, value })));
  if (!essence) responseHeaders.push({ name: 'content-type', value: 'text/html' });
  return { responseCode: status, responseHeaders, body: Buffer.from(bytes).toString('base64') };
}

export interface NavigationParts {
  client: HttpClient;
  admit: (url: URL) => Promise<unknown>;
  interruptions: Interruptions;
}

export class Navigation {
  /** Where the page went on its own host. */
  readonly followed: string[] = [];
  /** Navigations that the page has begun, refused ones included. */
  begun = 0;
  status: number;
  private readonly handedOver = new Set<string>();
  private readonly end = {} as { resolve: (loaded: Loaded) => void; reject: (error: unknown) => void };
  /** Settles if the page leads to something that is not to be rendered in this tab. */
  readonly ended = new Promise<Loaded>((resolve, reject) => Object.assign(this.end, { resolve, reject }));

  constructor(
    private readonly url: URL,
    private first: Handover | undefined,
    private readonly parts: NavigationParts,
  ) {
    this.status = first!.responseCode;
    this.ended.catch(() => undefined);
  }

  async attach(session: CDPSession, mainFrameId: string): Promise<void> {
    session.on('Fetch.requestPaused', async ({ requestId, frameId, request }) => {
      const handover = frameId === mainFrameId && (await this.answer(request).catch(this.end.reject));
      if (handover) this.handedOver.add(publicUrl(request.url));
      const sent = handover
        ? session.send('Fetch.fulfillRequest', { requestId, ...handover })
        : frameId === mainFrameId
          ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
          : session.send('Fetch.continueRequest', { requestId });
      // The page may have dropped the request meanwhile.
      sent.catch(() => undefined);
    });
    // What an https page's speculation rules have prefetched opens with no request to pause. The fetcher takes over.
    session.on('Page.frameNavigated', ({ frame }) => {
      const url = frame.id === mainFrameId && URL.parse(frame.url);
      if (!url || !isWeb(url) || this.handedOver.has(publicUrl(url))) return;
      this.end.resolve({ status: this.status, followed: this.followed, location: url.href });
    });
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  }

  /** Undefined leaves the present document in place. */
  private async answer(request: { url: string; method: string; headers: Record<string, string> }) {
    const { first, status, followed } = this;
    this.first = undefined;
    if (first) return first;
    this.begun++;
    const { client, admit, interruptions } = this.parts;
    if (request.method !== 'GET') return interruptions.note('form_submission');
    const url = new URL(request.url);
    // The fetcher takes over: another host has its own turn and rest, and a refusal is recorded with its chain.
    const allowed =
      url.host === this.url.host &&
      (await admit(url).then(
        () => true,
        () => false,
      ));
    if (!allowed) return void this.end.resolve({ status, followed, location: url.href });
    if (followed.length === MOST_REDIRECTS) {
      const loaded = { status, followed };
      throw new LoadError('too_many_redirects', `It still navigates after ${MOST_REDIRECTS} hops.`, { loaded });
    }
    if (url.origin === this.url.origin)
      Object.assign(url, { username: this.url.username, password: this.url.password });

    const cookie = new Headers(request.headers).get('cookie');
    const loaded = await loadDocument(client, url, cookie ? { cookie } : {}).catch((error) => {
      if (error.outcome !== 'not_html' || status >= 300) throw error;
    });
    if (!loaded) return interruptions.note('download');
    followed.push(request.url);
    this.status = loaded.status;
    return handoverOf(loaded, url) ?? void this.end.resolve({ ...loaded, followed });
  }
}
