// Draws a seeded, stratified sample from a site list, and writes it with a record of where it came from.

import { stringify } from 'csv-stringify/sync';
import { UserError } from '../base/errors.js';
import { count, counted } from '../base/format.js';
import { groupBy, sum } from '../base/group.js';
import { seededRandom, shuffled } from '../base/random.js';
import { siteOf } from '../snapshot/site.js';
import { addressOf } from './address.js';
import { PROVENANCE_MARK, type SeedList } from './read.js';
import type { Seed } from './seed.js';

export interface SampleOptions {
  /** Keep ranks up to this one. */
  top?: number;
  /** Keep the best-ranked entry of each registrable domain. */
  onePerSite?: boolean;
  /** The default is all that is kept. */
  size?: number;
  seed?: number;
  /** The default is rank where the list has ranks, else category. */
  strata?: 'rank' | 'category' | 'none';
  /** `proportional` samples mirror the list; `equal` ones compare strata. */
  allocation?: 'proportional' | 'equal';
}

export interface Stratum {
  name: string;
  listed: number;
  drawn: number;
}

export interface Sample {
  seeds: Seed[];
  strata: Stratum[];
  /** The list and the settings that give this sample again. */
  list: Record<string, unknown>;
}

const byUrl = (a: Seed, b: Seed): number => (a.url < b.url ? -1 : 1);
const byRank = (a: Seed, b: Seed): number => (a.rank ?? 2 ** 31) - (b.rank ?? 2 ** 31) || byUrl(a, b);

const STRATUM_OF = {
  rank: ({ rank }: Seed) =>
    rank === undefined ? 'no rank' : `to 1${'0'.repeat(String(Math.max(rank, 1000) - 1).length)}`,
  category: ({ category }: Seed) => category ?? 'no category',
  none: () => 'all',
};

/** The result depends on the list's entries and the options, not on the order of its lines. */
export function sampleSeeds({ seeds: all, list }: SeedList, options: SampleOptions = {}): Sample {
  const { top, onePerSite, seed = 1, allocation = 'proportional' } = options;
  const has = (field: 'rank' | 'category') => all.some((entry) => entry[field] !== undefined);
  const by = options.strata ?? (['rank', 'category'] as const).find(has) ?? 'none';
  if (by !== 'none' && !has(by)) throw new UserError(`The list has no ${by} column to stratify by.`);

  let kept = (top === undefined ? all : topOf(all, top, list?.layout === 'crux')).toSorted(byRank);
  if (onePerSite) kept = [...new Map(kept.toReversed().map((entry) => [siteOf(entry.url), entry])).values()].reverse();
  const size = options.size ?? kept.length;
  if (size > kept.length)
    throw new UserError(`Cannot draw ${counted(size, 'site')} from ${count(kept.length)}. Lower --size.`);

  const groups = groupBy(kept, STRATUM_OF[by]);
  const random = seededRandom(seed);
  const members = [...groups.values()];
  const sizes = members.map(({ length }) => length);
  const shares = allocation === 'equal' ? equalShares(sizes, size) : proportionalShares(sizes, size, random());
  const seeds = members.flatMap((group, at) => shuffled(group, random).slice(0, shares[at])).sort(byRank);
  const strata = [...groups.keys()].map((name, at) => ({ name, listed: sizes[at]!, drawn: shares[at]! }));
  const sample = { top, one_per_site: onePerSite, size, seed, stratified_by: by, allocation, strata };
  return { seeds, strata, list: { ...list, sample } };
}

function topOf(seeds: Seed[], top: number, crux: boolean): Seed[] {
  const ranks = new Set(seeds.map(({ rank }) => rank));
  ranks.delete(undefined);
  if (!ranks.size) throw new UserError('The list has no ranks, so it has no top. Draw from it with --size.');
  if ((crux || ranks.size < seeds.length / 10) && !ranks.has(top)) {
    const buckets = [...ranks].sort((a, b) => a! - b!).slice(0, 20);
    throw new UserError(
      `The list ranks by bucket, so it has no top ${count(top)}. Give --top one of ${buckets.join(', ')}, and draw with --size.`,
    );
  }
  const kept = seeds.filter(({ rank }) => rank !== undefined && rank <= top);
  if (!kept.length) throw new UserError(`The list has no rank up to ${count(top)}. Raise --top.`);
  return kept;
}

/** Rounds up or down from a random start, so that every site has the same chance however small its stratum. */
function proportionalShares(sizes: number[], size: number, start: number): number[] {
  const total = sum(sizes);
  const drawnAmong = (first: number) => Math.floor(start + (first * size) / total);
  let before = 0;
  return sizes.map((listed) => {
    before += listed;
    return drawnAmong(before) - drawnAmong(before - listed);
  });
}

/** What a small stratum cannot fill goes to the larger ones. */
function equalShares(sizes: number[], size: number): number[] {
  const shares: number[] = [];
  let left = size;
  for (const [done, at] of [...sizes.keys()].sort((a, b) => sizes[a]! - sizes[b]!).entries()) {
    shares[at] = Math.min(sizes[at]!, Math.floor(left / (sizes.length - done)));
    left -= shares[at];
  }
  return shares;
}

/** A file that `readSeeds` reads back, provenance included. */
export function sampleToCsv({ seeds, list }: Sample): string {
  const rows = seeds.map((seed) => [addressOf(seed), seed.rank, seed.category]);
  return `${PROVENANCE_MARK}${JSON.stringify(list)}\n${stringify([['url', 'rank', 'category'], ...rows], { escape_formulas: true })}`;
}
