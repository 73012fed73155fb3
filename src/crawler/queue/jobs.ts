// What travels through the queue, and how a list is cut into jobs.

import { digest } from '../../base/digest.js';
import { groupBy } from '../../base/group.js';
import type { Seed } from '../../seeds/seed.js';
import { siteOf } from '../../snapshot/site.js';
import type { Outcome } from '../../store/capture.js';
import type { Study } from '../../store/study.js';
import { groupByHost } from '../crawl.js';
import type { History, SettledPage } from '../history.js';
import { type CrawlSettings, publicUrl } from '../settings.js';

export const QUEUE_NAME = 'jobs';
export const KEY_PREFIX = 'prismata';

const MOST_SEEDS_A_JOB = 50;
const STUDY_ID_FILE = 'queue/study.json';

/** The coordinator's part of every job. It holds no secret. */
export interface Order {
  /** The id of the coordinator's study. */
  study: string;
  /** Stands for that study and the settings, so it is the same when a command is run again. */
  crawl: string;
  /** New each time that a coordinator starts. */
  start: string;
  settings: Omit<CrawlSettings, 'proxy'>;
  /** A proxy's address can hold a password, so each worker is given its own. */
  proxied: boolean;
  labelRun: string;
  provenance?: Record<string, unknown>;
}

export interface Batch {
  seeds: Seed[];
  /** The site's other seeds, which are done, and are never drawn as inner pages. */
  others?: Seed[];
  /** What the study and all workers hold of the site. A worker's own folder may have only some of it. */
  settled?: SettledPage[];
}

export interface CrawlJob extends Batch {
  order: Order;
  /** By address: how often a worker died with only that page in hand. */
  deaths?: Record<string, number | undefined>;
}

/** A worker's word that a job's pages are on disk. */
export interface Receipt {
  /** The worker's run, and the machine and folder that hold it. */
  run: string;
  place: string;
  /** The segments that the job's pages went into. */
  segments: string[];
  /** A page that its host put off is in neither list, nor is its seed: they stay due. */
  seeds: string[];
  pages: SettledPage[];
  /** Pages recorded, inner ones included. */
  outcomes: Partial<Record<Outcome, number>>;
}

/** The study that a folder belongs to, as its coordinator's or as a worker's. One that is still free is given to `id`. */
export function claimFolder(folder: Study, id: string): string {
  if (!folder.readJson(STUDY_ID_FILE)) folder.writeJson(STUDY_ID_FILE, id);
  return folder.readJson<string>(STUDY_ID_FILE)!;
}

/** A job that is handed out again while Redis still has it is not doubled. */
export const jobIdOf = ({ crawl }: Order, { seeds }: Batch): string =>
  `job-${digest(crawl, seeds.map(({ url }) => url).join('\n'))}`;

/** Batches that are handed out one after another, so that a long host never fills the workers' slots. */
export type Lane = Iterator<Batch, undefined>;

export function* lanesOf(
  seeds: readonly Seed[],
  isPending: (seed: Seed) => boolean,
  pagesPerSite: number,
  { pages }: History,
): Generator<Lane, undefined> {
  if (pagesPerSite === 1) {
    for (const ofOneHost of groupByHost(seeds.filter(isPending))) yield batchesOf(ofOneHost);
    return;
  }
  const innerPages = groupBy(
    [...pages.values()].filter(({ inner }) => inner),
    ({ url }) => siteOf(url),
  );
  // The seeds of a site share its budget of inner pages, so one worker gets them all.
  for (const [site, ofOneSite] of groupBy(seeds, ({ url }) => siteOf(url))) {
    const batch = { seeds: ofOneSite.filter(isPending), others: ofOneSite.filter((seed) => !isPending(seed)) };
    if (!batch.seeds.length) continue;
    const own = batch.seeds.flatMap(({ url }) => pages.get(publicUrl(url)) ?? []);
    // A seed that redirects draws on the budget of the site where it ends.
    const sites = new Set([site, ...own.map((page) => page.site)]);
    yield [{ ...batch, settled: [...own, ...[...sites].flatMap((name) => innerPages.get(name) ?? [])] }].values();
  }
}

function* batchesOf(seeds: Seed[]): Lane {
  for (let at = 0; at < seeds.length; at += MOST_SEEDS_A_JOB) yield { seeds: seeds.slice(at, at + MOST_SEEDS_A_JOB) };
}
