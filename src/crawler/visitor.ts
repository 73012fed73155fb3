// All the work on one seed, whoever hands it out: fetch its page and its inner pages, and record each.

import { setMaxListeners } from 'node:events';
import type { Seed } from '../seeds/seed.js';
import { siteOf } from '../snapshot/site.js';
import type { LinkDraw } from '../store/inner-links.js';
import { type Recorded, Recorder, type RecorderOptions } from '../store/recorder.js';
import type { Study } from '../store/study.js';
import { AddressGuard, type Resolver } from './address-guard.js';
import type { LoadError } from './failure.js';
import { History } from './history.js';
import { type HostGate, LocalGate } from './host-gate.js';
import { HttpClient } from './http-client.js';
import { httpLoader } from './http-loader.js';
import type { LoaderFactory } from './loader.js';
import { NetworkWatch } from './network-watch.js';
import { PageFetcher } from './page-fetcher.js';
import { Robots } from './robots.js';
import { type CrawlSettings, crawlSettings, publicUrl } from './settings.js';

export interface VisitorOptions extends Partial<CrawlSettings>, Pick<RecorderOptions, 'weights' | 'longestWaitMs'> {
  /** The default loads pages over HTTP, or with `render` in Chromium. */
  loader?: LoaderFactory;
  /** The default is polite within this process. */
  gate?: HostGate;
  resolver?: Resolver;
  /** For the provenance: the command, and facts to keep beside the settings. */
  command?: string;
  provenance?: Record<string, unknown>;
  /** Drops the requests in flight; pages already fetched are still recorded. */
  signal?: AbortSignal;
  onPage?: (page: Recorded) => void;
  onNotice?: (message: string) => void;
}

/** Stands around the fetching and recording of each page, and may give it a failure in place of the fetch. */
export type PageWatch = <T>(url: string, take: (foregone?: LoadError) => Promise<T>) => Promise<T>;

/** Records a page and gives its links; undefined for an inner page that robots.txt disallows, which is passed over. */
type FetchPage = (target: Seed) => Promise<string[] | undefined>;

/** Links drawn beyond the budget stand in for those that robots.txt disallows. */
const SPARE_LINKS = 20;

export class Visitor {
  private readonly draw: LinkDraw | undefined;
  private readonly seeds = new Set<string>();

  private constructor(
    readonly settings: CrawlSettings,
    readonly history: History,
    private readonly guard: AddressGuard,
    readonly recorder: Recorder,
    private readonly fetcher: PageFetcher,
    private readonly disconnect: () => Promise<unknown>,
    private readonly onPage?: (page: Recorded) => void,
  ) {
    const { pagesPerSite, randomSeed } = settings;
    this.draw = pagesPerSite > 1 ? { count: pagesPerSite + SPARE_LINKS, randomSeed } : undefined;
  }

  static async open(study: Study, options: VisitorOptions = {}): Promise<Visitor> {
    const { signal = new AbortController().signal, weights, longestWaitMs, command = 'crawl' } = options;
    const settings = crawlSettings(options);
    const gate = options.gate ?? new LocalGate(study);
    const guard = new AddressGuard({ allowPrivate: settings.allowPrivate, resolver: options.resolver });
    const client = new HttpClient(guard, settings);
    const standard = settings.render ? (await import('./render/render-loader.js')).renderLoader : httpLoader;
    const loader = await (options.loader ?? standard)({ client, guard, settings, onNotice: options.onNotice });
    let disconnected: Promise<unknown> | undefined;
    const disconnect = () => (disconnected ??= Promise.allSettled([client.close(), loader.close?.()]));
    try {
      const history = await History.read(study, loader.mode, settings);
      const proxy = settings.proxy && publicUrl(settings.proxy);
      const kept = { ...settings, proxy, mode: loader.mode, ...options.provenance };
      const recorder = new Recorder(study, {
        command,
        settings: kept,
        versions: loader.versions,
        weights,
        longestWaitMs,
      });
      const robots = new Robots(client, guard);
      const network = new NetworkWatch(history.witnesses, (origin) => robots.request(origin), signal, options.onNotice);
      client.onAnswer = (origin) => network.answered(origin);
      const fetcher = new PageFetcher({ loader, guard, robots, gate, network, delayMs: settings.delayMs, signal });
      setMaxListeners(0, signal);
      signal.addEventListener('abort', disconnect);
      return new Visitor(settings, history, guard, recorder, fetcher, disconnect, options.onPage);
    } catch (error) {
      await disconnect();
      throw error;
    }
  }

  /** Announces a seed: a private address that it names is allowed, and it is never drawn as an inner page. */
  expect(seed: Seed): void {
    this.guard.allow(new URL(seed.url));
    if (this.draw) this.seeds.add(publicUrl(seed.url));
  }

  /** Resolves once the seed's pages are labelled; each has a promise of its commit. What is settled is not fetched again. */
  async visit(seed: Seed, watch: PageWatch = (_, take) => take()): Promise<Recorded[]> {
    const pages: Recorded[] = [];
    const url = publicUrl(seed.url);
    const fetchPage: FetchPage = (target) =>
      watch(target.url, async (foregone) => {
        const capture = await this.fetcher.capture(target, foregone);
        const inner = target !== seed;
        if (inner && capture.outcome === 'robots_disallowed') return undefined;
        const facts = { rank: seed.rank, category: seed.category, seed: inner ? url : undefined };
        const page = await this.recorder.add({ ...capture, ...facts }, this.draw);
        pages.push(page);
        this.onPage?.(page);
        return page.links ?? [];
      });
    this.expect(seed);
    const links = await (this.history.isSettled(url) ? this.settledLinks(seed, fetchPage) : fetchPage(seed));
    if (links?.length) await this.visitInner(links, fetchPage);
    return pages;
  }

  /** Commits what is waiting. Await every `visit` first. */
  async close(): Promise<void> {
    await Promise.all([this.recorder.close(), this.disconnect()]);
  }

  /** Breadth first, so deeper pages are drawn only where the seed's page has too few links. */
  private async visitInner(links: string[], fetchPage: FetchPage): Promise<void> {
    const { history } = this;
    const site = siteOf(links[0]!);
    const queue = new Set(links);
    for (const url of queue) {
      if (!history.hasRoom(site)) return;
      if (this.seeds.has(url) || siteOf(url) !== site) continue;
      let further: string[] | undefined;
      if (history.isSettled(url)) further = await this.settledLinks({ url }, fetchPage);
      else {
        history.claim(url);
        further = await fetchPage({ url });
        if (!further) history.refund(url);
      }
      for (const link of further ?? []) queue.add(link);
    }
  }

  /** A page that lies in another worker's folder has to be fetched again for its links. */
  private async settledLinks(target: Seed, fetchPage: FetchPage): Promise<string[] | undefined> {
    const url = publicUrl(target.url);
    const page = this.history.storedPage(url);
    if (page) return this.recorder.linksOf(page, this.draw!);
    return this.history.needsLinks(url) ? fetchPage(target) : [];
  }
}
