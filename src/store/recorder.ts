// The way into a study. Pages are parsed and labelled by the built-in labeler on worker threads, then committed.

import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { packageFile } from '../base/package.js';
import { builtinLabeler } from '../labeler/builtin.js';
import type { Capture, Outcome } from './capture.js';
import type { LinkDraw } from './inner-links.js';
import type { PageRecord } from './page-record.js';
import { SegmentWriter } from './segment-writer.js';
import type { StoredPage } from './stored-page.js';
import type { Run, Study } from './study.js';

export interface RecorderOptions {
  /** For the provenance. */
  command: string;
  settings?: Record<string, unknown>;
  versions?: Record<string, string>;
  /** A file that `prismata train` wrote. */
  weights?: string;
  /** The longest that a finished page waits for its commit. */
  longestWaitMs?: number;
}

export interface Recorded {
  outcome: Outcome;
  reason?: string;
  /** Links to inner pages, where a draw was asked for and the page is `ok`. */
  links?: string[];
  committed: Promise<void>;
}

// One thread that fetches cannot feed more.
const THREADS = Math.min(availableParallelism(), 8);

export class Recorder {
  /** How many pages to keep in hand so that no thread waits. */
  readonly capacity = 4 * THREADS;
  readonly run: Run;
  private readonly writer: SegmentWriter;
  private readonly pool: Tinypool;

  constructor(
    study: Study,
    private readonly options: RecorderOptions,
  ) {
    this.run = study.beginRun(
      options.command,
      options.settings ?? {},
      builtinLabeler(options.weights).name,
      options.versions,
    );
    this.pool = new Tinypool({
      filename: pathToFileURL(packageFile('dist/store/page-thread.js')).href,
      minThreads: 1,
      maxThreads: THREADS,
      idleTimeout: 60_000,
      concurrentTasksPerWorker: 3,
      // A page's tree dies young if the young generation can hold it.
      resourceLimits: { maxYoungGenerationSizeMb: 96 },
    });
    this.writer = new SegmentWriter(study, this.run, options.longestWaitMs);
  }

  /** Resolves with the page's final outcome once it is labelled, before it is committed. */
  async add(capture: Capture, draw?: LinkDraw): Promise<Recorded> {
    const record: PageRecord = await this.pool.run(
      { capture, draw, weights: this.options.weights },
      { name: 'capture' },
    );
    const { outcome, reason } = record.capture!;
    return { outcome, reason, links: record.links, ...(await this.writer.add(record)) };
  }

  linksOf(page: StoredPage, draw: LinkDraw): Promise<string[]> {
    return this.pool.run({ page, draw }, { name: 'links' });
  }

  async relabel(page: StoredPage): Promise<void> {
    await this.writer.add(await this.pool.run({ page, weights: this.options.weights }, { name: 'relabel' }));
  }

  flush(): Promise<void> {
    return this.writer.flush();
  }

  /** Commits what is waiting. Await every `add` first. */
  async close(): Promise<void> {
    await Promise.all([this.writer.close(), this.pool.destroy()]);
  }
}
