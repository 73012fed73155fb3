// Takes jobs by hand rather than through BullMQ's processor, so that a job that only awaits its commit frees its slot.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { within } from '../../base/deadline.js';
import { ignore } from '../../base/errors.js';
import { builtinLabeler } from '../../labeler/builtin.js';
import type { Study } from '../../store/study.js';
import { crawlSettings } from '../settings.js';
import { connectRedis, HEARTBEAT_MS, LEASE_MS, PARTING_MS, unlessAborted } from './connection.js';
import { type CrawlJob, KEY_PREFIX, type Order, QUEUE_NAME, type Receipt } from './jobs.js';
import { isLeading } from './lead.js';
import { RedisGate } from './redis-gate.js';
import { Shift, type ShiftOptions } from './shift.js';
import { isSuspect, watchForDeaths } from './suspects.js';

const POLL_MS = 100;
/** An idle worker lets go of its threads and its browser. */
const IDLE_MS = 60_000;

export interface WorkOptions extends ShiftOptions {
  /** `redis://…` or `rediss://…` */
  queue: string;
  /** The number of seeds that this worker has committed. */
  onProgress?: (done: number) => void;
}

/** Crawls and labels until `signal` aborts; then commits what it has and gives its other jobs back. */
export async function work(study: Study, options: WorkOptions): Promise<void> {
  // A bad option is named now, and not at the first job.
  crawlSettings(options);
  builtinLabeler(options.weights);
  const redis = await connectRedis(options.queue, options.onNotice);
  try {
    await new QueueWorker(study, redis, options).run();
  } finally {
    redis.disconnect();
  }
}

class QueueWorker {
  private readonly token = randomUUID();
  private readonly failed = new AbortController();
  private readonly signal: AbortSignal;
  private readonly bull: Worker<CrawlJob, Receipt>;
  private readonly gate: RedisGate;
  /** By the coordinator's start, since each reads anew what the study holds. */
  private readonly shifts = new Map<string, Shift>();
  /** By job id: settles when Redis has been told how the job ended. */
  private readonly held = new Map<string, Promise<unknown>>();
  private readonly visits = new Set<Promise<unknown>>();
  private onFreeSlot: () => void = ignore;
  private done = 0;

  constructor(
    private readonly study: Study,
    private readonly redis: Redis,
    private readonly options: WorkOptions,
  ) {
    this.signal = AbortSignal.any([this.failed.signal, ...(options.signal ? [options.signal] : [])]);
    this.gate = new RedisGate(redis, study);
    this.bull = new Worker<CrawlJob, Receipt>(QUEUE_NAME, null, {
      connection: redis,
      prefix: KEY_PREFIX,
      lockDuration: LEASE_MS,
      stalledInterval: HEARTBEAT_MS,
      // BullMQ would fail a whole job for the deaths of its workers. `suspects.ts` finds the page.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      removeOnFail: { count: 0 },
    }).on('error', ignore);
  }

  async run(): Promise<void> {
    const heartbeat = setInterval(() => this.heartbeat(), HEARTBEAT_MS);
    await this.takeJobs().catch((error) => this.signal.aborted || this.failed.abort(error));
    try {
      await Promise.allSettled(this.visits);
      await this.closeShifts();
    } finally {
      clearInterval(heartbeat);
      await within(PARTING_MS, Promise.all(this.held.values())).catch(ignore);
      await within(PARTING_MS, this.bull.close(true)).catch(ignore);
    }
    this.failed.signal.throwIfAborted();
  }

  private async takeJobs(): Promise<void> {
    const { bull, signal, held, visits } = this;
    await unlessAborted(signal, bull.startStalledCheckTimer());
    this.options.onNotice?.('Waiting for jobs. Ctrl-C stops this worker.');
    for (let busyAt = Date.now(); !signal.aborted; ) {
      const job = await unlessAborted(signal, bull.getNextJob(this.token, { block: false }));
      if (job || held.size) busyAt = Date.now();
      if (job) {
        if (await unlessAborted(signal, this.dropIfLeftOver(job))) continue;
        const shift = await this.shiftFor(job.data.order).catch(async (error) => {
          held.set(job.id!, job.moveToWait(this.token).catch(ignore));
          throw error;
        });
        // After a restart of Redis, a job in hand may come again. The visit under way answers for both.
        if (!held.has(job.id!)) this.begin(job, shift);
        while (visits.size >= (isSuspect(job) ? 1 : shift.visitor.settings.concurrency)) {
          await new Promise<void>((resolve) => (this.onFreeSlot = resolve));
        }
        continue;
      }
      // With no page on its way, a segment has nothing more to wait for.
      if (!visits.size) await this.flush();
      if (Date.now() - busyAt > IDLE_MS) await this.closeShifts();
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** An ended crawl's job may be of another list or study. If it is still wanted, a coordinator hands it out again. */
  private async dropIfLeftOver(job: Job<CrawlJob, Receipt>): Promise<boolean> {
    const { order } = job.data;
    if (this.shifts.has(order.start) || (await isLeading(this.redis, order))) return false;
    await job.moveToFailed(new Error('Its coordinator is gone.'), this.token).catch(ignore);
    return true;
  }

  private begin(job: Job<CrawlJob, Receipt>, shift: Shift): void {
    const visit = (isSuspect(job) ? this.visitAlone(job, shift) : shift.visit(job.data)).finally(() => {
      this.visits.delete(visit);
      this.onFreeSlot();
    });
    const answered = visit
      .then(({ committed }) => committed)
      .then(
        (receipt) => {
          this.options.onProgress?.((this.done += job.data.seeds.length));
          return job.moveToCompleted(receipt, this.token, false);
        },
        (error) => {
          if (!this.signal.aborted) this.failed.abort(error);
          return job.moveToWait(this.token);
        },
      )
      // Redis has lost the job or given it to another worker: it is done twice, and counts once.
      .catch(ignore)
      .finally(() => this.held.delete(job.id!));
    this.visits.add(visit);
    this.held.set(job.id!, answered);
  }

  private async visitAlone(job: Job<CrawlJob, Receipt>, shift: Shift): ReturnType<Shift['visit']> {
    await Promise.allSettled(this.visits);
    await this.flush();
    return shift.visit(job.data, watchForDeaths(job, shift.visitor.recorder, this.signal));
  }

  private async flush(): Promise<void> {
    await Promise.all([...this.shifts.values()].map(({ visitor }) => visitor.recorder.flush()));
  }

  private async shiftFor(order: Order): Promise<Shift> {
    const { study, options, gate, signal, shifts } = this;
    if (!shifts.has(order.start)) {
      if (!this.held.size) await this.closeShifts();
      shifts.set(order.start, await Shift.open(study, order, { ...options, gate, signal }));
    }
    return shifts.get(order.start)!;
  }

  private async closeShifts(): Promise<void> {
    const shifts = [...this.shifts.values()];
    this.shifts.clear();
    await Promise.all(shifts.map(({ visitor }) => visitor.close()));
  }

  private heartbeat(): void {
    if (this.redis.status !== 'ready') return;
    this.gate.heartbeat();
    const ids = [...this.held.keys()];
    if (ids.length) this.bull.extendJobLocks(ids, new Array(ids.length).fill(this.token), LEASE_MS).catch(ignore);
  }
}
