// What earlier runs have done, so that running a command again fetches only what is left.

import type { Seed } from '../seeds/seed.js';
import type { Mode } from '../snapshot/model.js';
import { siteOf } from '../snapshot/site.js';
import type { StoredPage } from '../store/stored-page.js';
import type { Study } from '../store/study.js';
import { Views } from '../store/views.js';
import { type CrawlSettings, publicUrl } from './settings.js';

const SETTLED = `outcome = 'ok' OR NOT ($retry OR coalesce((details ->> 'deferred_until') <= $now, false))`;

/** A page that needs no further request. Plain data, so that it can cross machines. */
export interface SettledPage {
  url: string;
  /** Of its final address. */
  site: string;
  ok: boolean;
  inner: boolean;
}

export class History {
  /** Origins that have answered. */
  readonly witnesses: string[] = [];
  /** The addresses that need no further request. */
  private readonly settled = new Set<string>();
  /** Kept only where inner pages are wanted, for their links. */
  private readonly stored = new Map<string, StoredPage>();
  /** Likewise. These need not be in this study's folder. */
  readonly pages = new Map<string, SettledPage>();
  private readonly innerPages = new Map<string, number>();

  private constructor(private readonly pagesPerSite: number) {}

  static async read(study: Study, mode: Mode, { retryFailed, pagesPerSite }: CrawlSettings): Promise<History> {
    const history = new History(pagesPerSite);
    if (!study.segments().length) return history;
    return Views.with(study, {}, async (views) => {
      const settled = views.stream<SettledPage>(
        `SELECT page_key AS url, site, outcome = 'ok' AS ok, seed IS NOT NULL AS inner
        FROM latest_captures WHERE mode = $mode AND (${SETTLED})`,
        { mode, retry: retryFailed, now: new Date().toISOString() },
      );
      for await (const page of settled) history.learn(page);
      const answered = await views.rows<{ url: string }>(
        "SELECT final_url AS url FROM raw_captures WHERE outcome = 'ok' AND source = 'crawl' ORDER BY captured_at DESC LIMIT 3",
      );
      history.witnesses.push(...answered.map(({ url }) => new URL(url).origin));
      if (pagesPerSite === 1) return history;
      for await (const page of views.storedPages('mode = $mode AND url IS NOT NULL', { mode })) {
        if (history.hasRoom(page.site)) history.stored.set(page.url!, page);
      }
      return history;
    });
  }

  learn(page: SettledPage): void {
    if (page.inner && !this.settled.has(page.url)) this.countInner(page.url, 1);
    this.settled.add(page.url);
    if (this.pagesPerSite > 1 && !this.pages.get(page.url)?.ok) this.pages.set(page.url, page);
  }

  /** The seed's own page, or some of its inner pages, are still to be fetched. */
  isPending(seed: Seed): boolean {
    const url = publicUrl(seed.url);
    return !this.settled.has(url) || this.needsLinks(url);
  }

  /** The page was read, and its site has room for more. */
  needsLinks(url: string): boolean {
    const page = this.pages.get(url);
    return page?.ok === true && this.hasRoom(page.site);
  }

  isSettled(url: string): boolean {
    return this.settled.has(url);
  }

  storedPage(url: string): StoredPage | undefined {
    return this.stored.get(url);
  }

  /** A site's budget of inner pages is shared by all the seeds that lead to it. */
  hasRoom(site: string): boolean {
    return (this.innerPages.get(site) ?? 0) < this.pagesPerSite - 1;
  }

  /** Takes an inner page out of its site's budget. */
  claim(url: string): void {
    this.settled.add(url);
    this.countInner(url, 1);
  }

  refund(url: string): void {
    this.countInner(url, -1);
  }

  private countInner(url: string, change: number): void {
    const site = siteOf(url);
    this.innerPages.set(site, (this.innerPages.get(site) ?? 0) + change);
  }
}
