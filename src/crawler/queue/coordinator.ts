// Hands a list out to workers. Redis holds only a window of it, and whatever Redis loses is handed out again.

import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { within } from '../../base/deadline.js';
import { digest } from '../../base/digest.js';
import { ignore, UserError } from '../../base/errors.js';
import { builtinLabeler } from '../../labeler/builtin.js';
import type { Seed } from '../../seeds/seed.js';
import type { Outcome } from '../../store/capture.js';
import { newId, type Study } from '../../store/study.js';
import type { CrawlOptions, CrawlProgress } from '../crawl.js';
import { History } from '../history.js';
import { crawlSettings, publicUrl } from '../settings.js';
import { connectRedis, PARTING_MS, unlessAborted } from './connection.js';
import {
  type Batch,
  type CrawlJob,
  claimFolder,
  jobIdOf,
  KEY_PREFIX,
  type Lane,
  lanesOf,
  type Order,
  QUEUE_NAME,
  type Receipt,
} from './jobs.js';
import { Lead } from './lead.js';
import { Receipts } from './receipts.js';
import { publishPauses } from './redis-gate.js';

const MOST_WAITING = 2000;
const ROUND_MS = 200;
const AUDIT_EVERY_MS = 2000;
const QUIET_MS = 5000;

export interface QueueCrawlOptions extends Omit<CrawlOptions, 'loader' | 'gate' | 'resolver' | 'onPage'> {
  /** `redis://…` or `rediss://…` */
  queue: string;
}

export interface QueueCrawlResult extends CrawlProgress {
  /** The workers' own folders, as `machine:folder`, that hold pages which this study lacks. */
  unmerged: string[];
}

/** Resolves when workers have committed every seed that was left to do. It fetches nothing itself. */
export async function crawlOnQueue(
  study: Study,
  seeds: readonly Seed[],
  options: QueueCrawlOptions,
): Promise<QueueCrawlResult> {
  const secret = seeds.find(({ url }) => /^\w+:\/\/[^/]*@/.test(url));
  if (secret) throw new UserError(`The seed ${publicUrl(secret.url)} holds a password, which no queue may carry.`);
  const order = orderOf(study, options);
  const redis = await connectRedis(options.queue, options.onNotice);
  const stopped = new AbortController();
  const signal = AbortSignal.any([stopped.signal, ...(options.signal ? [options.signal] : [])]);
  const queue = new Queue<CrawlJob, Receipt>(QUEUE_NAME, { connection: redis, prefix: KEY_PREFIX }).on('error', ignore);
  const lead = new Lead(redis, study, order, (error) => stopped.abort(error));
  try {
    await unlessAborted(signal, lead.take(signal));
    // Workers with folders of their own may not know these.
    publishPauses(redis, study);
    const coordinator = new Coordinator(study, order, queue, redis, { ...options, signal });
    return await unlessAborted(signal, coordinator.run(seeds));
  } finally {
    stopped.abort();
    // Workers finish what they have in hand, and get no more.
    await within(PARTING_MS, Promise.all([lead.isHeld && queue.drain(), lead.release(), queue.close()])).catch(ignore);
    redis.disconnect();
  }
}

function orderOf(study: Study, options: QueueCrawlOptions): Order {
  const { proxy, ...settings } = crawlSettings(options);
  const labelRun = builtinLabeler(options.weights).name;
  // A folder that was emptied is another study, which old receipts in Redis say nothing about.
  const id = claimFolder(study, newId());
  const crawl = digest(JSON.stringify([id, settings, labelRun]));
  return { study: id, crawl, start: newId(), settings, proxied: !!proxy, labelRun, provenance: options.provenance };
}

class Coordinator {
  /** The jobs that were handed out and have no receipt yet. */
  private readonly open = new Map<string, { batch: Batch; lane: Lane }>();
  private readonly progress: CrawlProgress = { done: 0, total: 0, outcomes: {} };
  private readonly receipts: Receipts;

  constructor(
    private readonly study: Study,
    private readonly order: Order,
    private readonly queue: Queue<CrawlJob, Receipt>,
    private readonly redis: Redis,
    private readonly options: QueueCrawlOptions & { signal: AbortSignal },
  ) {
    this.receipts = new Receipts(study, order.settings);
  }

  async run(seeds: readonly Seed[]): Promise<QueueCrawlResult> {
    const { queue, progress, options } = this;
    // What an earlier coordinator left waiting may no longer be wanted; what was done since must be counted.
    await queue.drain();
    await this.collect();
    const lanes = await this.plan(seeds);
    let auditedAt = Date.now();
    let idleSince: number | undefined = Date.now();
    for (;;) {
      const { waiting = 0, active = 0 } = await queue.getJobCounts('waiting', 'active');
      await this.advance(Array.from({ length: MOST_WAITING - waiting }).flatMap(() => lanes.next().value ?? []));
      await this.advance(await this.collect());
      if (progress.total) options.onProgress?.(progress);
      if (progress.done === progress.total) return { ...progress, unmerged: [...this.receipts.places] };
      if (Date.now() - auditedAt > AUDIT_EVERY_MS) {
        await this.replaceLost();
        auditedAt = Date.now();
      }
      if (active) idleSince = Date.now();
      else if (idleSince && Date.now() - idleSince > QUIET_MS) {
        options.onNotice?.('No worker is taking jobs. Start one with `prismata worker --queue … --study …`.');
        idleSince = undefined;
      }
      await sleep(ROUND_MS, undefined, { signal: options.signal });
    }
  }

  private async plan(seeds: readonly Seed[]): Promise<Iterator<Lane, undefined>> {
    const { settings } = this.order;
    const history = await History.read(this.study, settings.render ? 'rendered' : 'static', settings);
    const elsewhere = await this.receipts.readInto(history);
    const isPending = (seed: Seed) => history.isPending(seed) && !elsewhere.has(seed.url);
    const distinct = [...new Map(seeds.map((seed) => [seed.url, seed])).values()];
    this.progress.total = distinct.filter(isPending).length;
    return lanesOf(distinct, isPending, settings.pagesPerSite, history);
  }

  /** Hands out the next batch of each lane. */
  private async advance(lanes: Lane[]): Promise<void> {
    const batches = lanes.flatMap((lane) => {
      const batch = lane.next().value;
      if (batch) this.open.set(jobIdOf(this.order, batch), { batch, lane });
      return batch ?? [];
    });
    await this.enqueue(batches);
  }

  private async replaceLost(): Promise<void> {
    const kept = await Promise.all([...this.open.keys()].map((id) => this.redis.exists(this.queue.toKey(id))));
    await this.enqueue([...this.open.values()].filter((_, at) => !kept[at]).map(({ batch }) => batch));
  }

  private async enqueue(batches: Batch[]): Promise<void> {
    const { order } = this;
    if (!batches.length) return;
    await this.queue.addBulk(
      batches.map((batch) => ({ name: 'visit', data: { ...batch, order }, opts: { jobId: jobIdOf(order, batch) } })),
    );
  }

  /** Takes the receipts out of Redis, and returns the lanes that may go on. */
  private async collect(): Promise<Lane[]> {
    const { outcomes } = this.progress;
    const jobs = (await this.queue.getCompleted()).filter(Boolean);
    this.receipts.keep(jobs.filter(({ data }) => data.order.crawl === this.order.crawl).map((job) => job.returnvalue));
    await Promise.all(jobs.map(({ id }) => this.queue.remove(id!)));
    return jobs.flatMap(({ id, returnvalue }) => {
      const handed = this.open.get(id!);
      if (!handed) return [];
      this.open.delete(id!);
      this.progress.done += handed.batch.seeds.length;
      for (const [outcome, pages] of Object.entries(returnvalue.outcomes) as [Outcome, number][]) {
        outcomes[outcome] = (outcomes[outcome] ?? 0) + pages;
      }
      return handed.lane;
    });
  }
}
