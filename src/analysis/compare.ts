// How the figures differ between two studies or two label runs. A site that is on both sides is resampled as a pair.

import { UserError } from '../base/errors.js';
import { sum } from '../base/group.js';
import type { Mode } from '../snapshot/model.js';
import type { Views } from '../store/views.js';
import { MOST_CLUSTERS } from './clusters.js';
import { type Difference, estimateDifference } from './intervals.js';
import { COUNTS, type Counts, FIGURES, type FigureName, type Reading, sharesOf } from './statistics.js';

interface Side extends Counts {
  study: string;
  label_run: string | null;
  mode: Mode;
  sites: number;
  pages: number;
}

export interface Comparison {
  reading: Reading;
  /** What was counted: the pages that both label runs have, the sites that both sides have, or everything. */
  scope: 'shared pages' | 'shared sites' | 'all';
  before: Side;
  after: Side;
  /** Differences are after minus before, as shares. */
  figures: Record<FigureName, Difference>;
  shared_sites: number;
  /** Shared sites whose counts differ, the largest change in residual paths first. */
  changed: { site: string; before: Counts; after: Counts }[];
}

type PageRow = Counts & { page_id: string; site: string };

const totalOf = (rows: readonly Counts[]): Counts =>
  Object.fromEntries(COUNTS.map((name) => [name, sum(rows.map((row) => row[name]))])) as Counts;

function bySite(pages: readonly PageRow[]): Map<string, Counts> {
  const sites = new Map<string, Counts>();
  for (const page of pages) sites.set(page.site, totalOf([page, sites.get(page.site) ?? []].flat()));
  return sites;
}

function within(pages: PageRow[], others: PageRow[], key: 'page_id' | 'site'): PageRow[] {
  const keys = new Set(others.map((page) => page[key]));
  return pages.filter((page) => keys.has(page[key]));
}

export async function compare(
  before: Views,
  after: Views,
  { reading = 'headline', sharedSites = false }: { reading?: Reading; sharedSites?: boolean } = {},
): Promise<Comparison> {
  const samePages = before.study.dir === after.study.dir && before.mode === after.mode;
  if (samePages && before.labelRun === after.labelRun) {
    throw new UserError('Both sides are the same. Give --against DIR, --against-labels RUN or --against-mode MODE.');
  }
  const sql = `SELECT page_id, site, ${COUNTS} FROM page_counts WHERE reading = $reading`;
  let [old, now] = await Promise.all([before.rows<PageRow>(sql, { reading }), after.rows<PageRow>(sql, { reading })]);
  // A run that labelled fewer pages must not look like one that labels differently.
  const key = samePages ? 'page_id' : sharedSites && 'site';
  if (key) [old, now] = [within(old, now, key), within(now, old, key)];
  if (!old.length || !now.length) {
    const lacking = key
      ? `The two sides share no counted ${samePages ? 'page' : 'site'}`
      : 'One side has no counted page';
    throw new UserError(`${lacking}. \`prismata stats\` shows what each holds.`);
  }

  const [oldSites, newSites] = [bySite(old), bySite(now)];
  const sites = [...new Set([...oldSites.keys(), ...newSites.keys()])].sort();
  const [oldClusters, newClusters] = [clustersOf(sites, oldSites), clustersOf(sites, newSites)];
  const figures = FIGURES.map((name) => [
    name,
    estimateDifference(sharesOf(oldClusters, name), sharesOf(newClusters, name)),
  ]);
  const shared = sites.filter((site) => oldSites.has(site) && newSites.has(site));
  return {
    reading,
    scope: samePages ? 'shared pages' : sharedSites ? 'shared sites' : 'all',
    before: sideOf(before, old, oldSites.size),
    after: sideOf(after, now, newSites.size),
    figures: Object.fromEntries(figures),
    shared_sites: shared.length,
    changed: largestFirst(shared.map((site) => ({ site, before: oldSites.get(site)!, after: newSites.get(site)! }))),
  };
}

function sideOf({ study, labelRun, mode }: Views, pages: PageRow[], sites: number): Side {
  return { study: study.dir, label_run: labelRun, mode, sites, pages: pages.length, ...totalOf(pages) };
}

/** Both sides deal the same list of sites, so that cluster i is the same sites on each. */
function clustersOf(sites: string[], counts: Map<string, Counts>): Counts[] {
  const dealt = Array.from({ length: Math.min(sites.length, MOST_CLUSTERS) }, (): Counts[] => []);
  for (const [at, site] of sites.entries()) if (counts.has(site)) dealt[at % dealt.length]!.push(counts.get(site)!);
  return dealt.map(totalOf);
}

function largestFirst(sites: Comparison['changed']): Comparison['changed'] {
  type Site = (typeof sites)[number];
  const moved = ({ before, after }: Site, name: keyof Counts) => Math.abs(after[name] - before[name]);
  const by = (name: keyof Counts, a: Site, b: Site) => moved(b, name) - moved(a, name);
  return sites
    .filter((site) => COUNTS.some((name) => moved(site, name)))
    .sort((a, b) => by('residual', a, b) || by('critical', a, b) || by('paths', a, b));
}
