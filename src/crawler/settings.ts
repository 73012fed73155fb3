import { availableParallelism, totalmem } from 'node:os';
import { UserError } from '../base/errors.js';
import { VERSION } from '../base/package.js';
import { isWeb } from '../base/url.js';

/** Plain data: it goes into the provenance, and can be sent to another machine. */
export interface CrawlSettings {
  /** An http(s) proxy that carries every request and resolves every name. */
  proxy?: string;
  /** Hosts visited at once. */
  concurrency: number;
  /** The rest that a host gets after each page. */
  delayMs: number;
  /** The deadline of one whole response. */
  timeoutMs: number;
  /** The seed's page and inner pages, together. */
  pagesPerSite: number;
  /** Decides which inner pages are drawn. */
  randomSeed: number;
  userAgent: string;
  /** Connect to private addresses that no seed names. */
  allowPrivate: boolean;
  /** Fetch again the pages that failed in earlier runs. */
  retryFailed: boolean;
  /** Load pages in Chromium; `{}` takes the defaults. */
  render?: Partial<RenderSettings>;
}

export interface RenderSettings {
  /** Pages open at once. */
  tabs: number;
  /** The longest wait for a parsed page to settle. */
  waitMs: number;
  consent: 'reject' | 'accept' | 'ignore';
  /** Also loads images and fonts. */
  screenshots: boolean;
  /** Chromium is replaced after this many pages. */
  pagesPerBrowser: number;
}

/** Fills in the defaults. That of `tabs` depends on the machine. */
export const renderSettings = (given: Partial<RenderSettings> = {}): RenderSettings => ({
  tabs: Math.ceil(given.tabs ?? Math.min(4 * availableParallelism(), totalmem() / 2 ** 29, 32)),
  waitMs: given.waitMs ?? 10_000,
  consent: given.consent ?? 'reject',
  screenshots: given.screenshots ?? false,
  pagesPerBrowser: given.pagesPerBrowser ?? 250,
});

export const userAgent = (contact?: string): string =>
  `Mozilla/5.0 (compatible; Prismata/${VERSION}; research crawler${contact ? `; +${contact}` : ''})`;

/** Fills in the defaults. */
export function crawlSettings(given: Partial<CrawlSettings>): CrawlSettings {
  const { proxy, userAgent: name = userAgent() } = given;
  if (proxy !== undefined && !isWeb(URL.parse(proxy))) {
    throw new UserError('--proxy takes an http(s) address, such as http://127.0.0.1:8080.');
  }
  if (!/^[ -~]+$/.test(name)) throw new UserError('--contact takes one line of ASCII text.');
  return {
    proxy,
    concurrency: Math.floor(given.concurrency ?? 200),
    delayMs: given.delayMs ?? 1000,
    timeoutMs: given.timeoutMs ?? 30_000,
    pagesPerSite: Math.floor(given.pagesPerSite ?? 1),
    randomSeed: given.randomSeed ?? 1,
    userAgent: name,
    allowPrivate: given.allowPrivate ?? false,
    retryFailed: given.retryFailed ?? false,
    render: given.render && { ...renderSettings(given.render), tabs: given.render.tabs },
  };
}

/** An address as it may be stored or shown: with no user name, password or fragment. */
export function publicUrl(address: string | URL): string {
  const url = new URL(address);
  if (url.username || url.password || url.href.includes('#')) url.username = url.password = url.hash = '';
  return url.href;
}
