// robots.txt, as RFC 9309 has it: a missing file allows everything, an unreachable one nothing.

import { createRequire } from 'node:module';
import { messageOf } from '../base/errors.js';
import { decodedBytes } from '../store/body.js';
import type { AddressGuard } from './address-guard.js';
import { LoadError, statusFailure } from './failure.js';
import type { HttpClient, HttpRequest, HttpResponse } from './http-client.js';
import { loadedHead } from './http-loader.js';

// The package's types declare a default export that it does not have.
const parseRobots: typeof import('robots-parser').default = createRequire(import.meta.url)('robots-parser');
type Rules = ReturnType<typeof parseRobots>;

const PRODUCT_TOKEN = 'prismata';
const MOST_BYTES = 512 * 2 ** 10;
const MOST_HOPS = 5;
const REMEMBERED_ORIGINS = 1024;
const FRESH_MS = 86_400_000;

const REQUEST: HttpRequest = { headers: { accept: 'text/plain,*/*;q=0.1' }, cap: () => MOST_BYTES };

export class Robots {
  private readonly known = new Map<string, { rules: Promise<Rules | undefined>; expires: number }>();

  constructor(
    private readonly client: HttpClient,
    private readonly guard: AddressGuard,
  ) {}

  /** Throws unless the page may be fetched. Returns the pause that the site asks for between pages, in milliseconds. */
  async admit(url: URL): Promise<number> {
    const rules = await this.rulesOf(url);
    if (rules?.isDisallowed(url.href, PRODUCT_TOKEN)) {
      const line = rules.getMatchingLineNumber(url.href, PRODUCT_TOKEN);
      throw new LoadError('robots_disallowed', `Line ${line} of ${url.origin}/robots.txt disallows it.`);
    }
    return 1000 * (rules?.getCrawlDelay(PRODUCT_TOKEN) ?? 0);
  }

  /** The lightest request that a host can be asked. */
  request(url: URL | string): Promise<HttpResponse> {
    return this.client.get(new URL('/robots.txt', url), REQUEST);
  }

  private rulesOf(url: URL): Promise<Rules | undefined> {
    let entry = this.known.get(url.origin);
    if (!entry || entry.expires < Date.now()) {
      entry = { rules: this.fetch(url), expires: Date.now() + FRESH_MS };
      entry.rules.catch(() => this.known.delete(url.origin));
    }
    this.known.delete(url.origin);
    this.known.set(url.origin, entry);
    if (this.known.size > REMEMBERED_ORIGINS) this.known.delete(this.known.keys().next().value!);
    return entry.rules;
  }

  private async fetch(page: URL): Promise<Rules | undefined> {
    let url: URL | null = new URL('/robots.txt', page);
    for (let hop = 0; url && hop <= MOST_HOPS; hop++) {
      this.guard.check(url);
      const response: HttpResponse = await this.client.get(url, REQUEST).catch((error) => {
        throw error.outcome === 'timeout' || error.outcome === 'truncated' ? unavailable(error) : error;
      });
      const head = loadedHead(response);
      if (head.status < 300) return parseRobots(page.origin, rulesText(response));
      if (head.status === 429 || head.status >= 500) throw unavailable(statusFailure(head)!);
      url = head.location === undefined ? null : URL.parse(head.location, url.href);
    }
    return undefined;
  }
}

const unavailable = ({ message, facts }: Pick<LoadError, 'message' | 'facts'>) =>
  new LoadError('robots_unavailable', `robots.txt: ${message}`, { ...facts, loaded: undefined });

function rulesText(response: HttpResponse): string {
  try {
    const bytes = decodedBytes(response);
    const text = new TextDecoder().decode(bytes.subarray(0, MOST_BYTES));
    // Half a rule would say something else.
    return bytes.length > MOST_BYTES ? text.slice(0, text.lastIndexOf('\n') + 1) : text;
  } catch (error) {
    throw unavailable({ message: messageOf(error), facts: {} });
  }
}
