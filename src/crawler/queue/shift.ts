// A worker's work for one coordinator: a Visitor under that coordinator's settings.

import { forEachConcurrently } from '../../base/concurrency.js';
import { UserError } from '../../base/errors.js';
import { builtinLabeler } from '../../labeler/builtin.js';
import type { Study } from '../../store/study.js';
import { groupByHost } from '../crawl.js';
import { publicUrl, renderSettings } from '../settings.js';
import { type PageWatch, Visitor, type VisitorOptions } from '../visitor.js';
import { type Batch, claimFolder, type Order, type Receipt } from './jobs.js';
import { placeOf } from './lead.js';

/** What belongs to the worker's machine. The other settings come with each job. */
export interface ShiftOptions
  extends Pick<VisitorOptions, 'proxy' | 'weights' | 'concurrency' | 'loader' | 'resolver' | 'signal' | 'onNotice'> {
  /** Pages rendered at once. */
  tabs?: number;
}

/** More would only wait for a tab, while other workers may be idle. */
const JOBS_A_TAB = 4;
const HOSTS_OF_A_JOB_AT_ONCE = 8;

export class Shift {
  private constructor(
    readonly visitor: Visitor,
    private readonly place: string,
  ) {}

  static async open(study: Study, order: Order, options: ShiftOptions & Pick<VisitorOptions, 'gate'>): Promise<Shift> {
    if (order.proxied && !options.proxy) {
      throw new UserError('The crawl goes through a proxy, and this worker has none. Start it with --proxy.');
    }
    const labelRun = builtinLabeler(options.weights).name;
    if (labelRun !== order.labelRun) {
      throw new UserError(
        `The crawl labels with ${order.labelRun}, and this worker with ${labelRun}. Give both the same version and --weights.`,
      );
    }
    // The other study's pages would pass for this one's, and never be fetched.
    if (claimFolder(study, order.study) !== order.study) {
      throw new UserError(
        `${study.dir} belongs to another study than this crawl's. Give this worker the coordinator's folder, or an empty one.`,
      );
    }
    const { settings, provenance } = order;
    const render =
      settings.render && renderSettings({ ...settings.render, tabs: options.tabs ?? settings.render.tabs });
    const concurrency = options.concurrency ?? Math.min(settings.concurrency, JOBS_A_TAB * (render?.tabs ?? Infinity));
    const all = { ...settings, ...options, render, concurrency, provenance, command: 'worker' };
    return new Shift(await Visitor.open(study, all), placeOf(study));
  }

  /**
   * Resolves once the pages are labelled. `committed` gives the receipt when the last of them is on disk. Under a
   * `watch`, pages go one at a time.
   */
  async visit(
    { seeds, others = [], settled = [] }: Batch,
    watch?: PageWatch,
  ): Promise<{ committed: Promise<Receipt> }> {
    const { visitor, place } = this;
    const receipt: Omit<Receipt, 'segments'> = {
      run: visitor.recorder.run.id,
      place,
      seeds: [],
      pages: [],
      outcomes: {},
    };
    const commits = new Set<Promise<string>>();
    for (const page of settled) visitor.history.learn(page);
    for (const seed of [...seeds, ...others]) visitor.expect(seed);
    await forEachConcurrently(groupByHost(seeds), watch ? 1 : HOSTS_OF_A_JOB_AT_ONCE, async (ofOneHost) => {
      for (const seed of ofOneHost) {
        const pages = await visitor.visit(seed, watch);
        for (const { url, site, outcome, committed } of pages) {
          receipt.outcomes[outcome] = (receipt.outcomes[outcome] ?? 0) + 1;
          commits.add(committed);
          const page = { url: url!, site, ok: outcome === 'ok', inner: url !== publicUrl(seed.url) };
          if (outcome !== 'rate_limited') receipt.pages.push(page);
        }
        if (pages.every(({ outcome }) => outcome !== 'rate_limited')) receipt.seeds.push(seed.url);
      }
    });
    return { committed: Promise.all(commits).then((segments) => ({ ...receipt, segments })) };
  }
}
