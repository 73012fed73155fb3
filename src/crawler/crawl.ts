// A crawl on one machine.

import { groupBy } from '../base/group.js';
import type { Seed } from '../seeds/seed.js';
import type { Outcome } from '../store/capture.js';
import type { Study } from '../store/study.js';
import { forEachHost } from './host-pool.js';
import { Visitor, type VisitorOptions } from './visitor.js';

/** Of this run alone. */
export interface CrawlProgress {
  /** Seeds finished, of the `total` that earlier runs left. */
  done: number;
  total: number;
  /** Pages recorded, inner ones included. */
  outcomes: Partial<Record<Outcome, number>>;
}

export interface CrawlResult extends CrawlProgress {
  /** The label run that its pages went into. */
  labelRun: string;
}

export interface CrawlOptions extends VisitorOptions {
  onProgress?: (progress: CrawlProgress) => void;
}

/** The seeds of each host. Hosts with the most come first, since they take longest. */
export function groupByHost(seeds: Iterable<Seed>): Seed[][] {
  const hosts = groupBy(seeds, ({ url }) => new URL(url).host);
  return [...hosts.values()].sort((a, b) => b.length - a.length);
}

/** Fetches, labels and stores the seeds that the study does not hold yet. If stopped, it commits what it has and throws. */
export async function crawl(study: Study, seeds: readonly Seed[], options: CrawlOptions = {}): Promise<CrawlResult> {
  const failed = new AbortController();
  const signal = AbortSignal.any(options.signal ? [failed.signal, options.signal] : [failed.signal]);
  const progress: CrawlProgress = { done: 0, total: 0, outcomes: {} };
  const visitor = await Visitor.open(study, {
    ...options,
    signal,
    onPage(page) {
      progress.outcomes[page.outcome] = (progress.outcomes[page.outcome] ?? 0) + 1;
      options.onPage?.(page);
    },
  });
  const result = () => ({ ...progress, labelRun: visitor.recorder.run.label_run });
  async function visitInTurn(ofOneHost: Seed[]): Promise<void> {
    for (const seed of ofOneHost) {
      await visitor.visit(seed);
      progress.done++;
      options.onProgress?.(progress);
    }
  }
  try {
    for (const seed of seeds) visitor.expect(seed);
    const pending = seeds.filter((seed) => visitor.history.isPending(seed));
    progress.total = pending.length;
    if (!pending.length) return result();
    visitor.recorder.threads(pending.length);
    await forEachHost(groupByHost(pending), visitor.settings.concurrency, signal, (ofOneHost) =>
      visitInTurn(ofOneHost).catch((error) => failed.abort(error)),
    );
  } finally {
    await visitor.close();
  }
  signal.throwIfAborted();
  return result();
}
