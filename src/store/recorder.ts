// The way into a study. Pages are parsed and labelled by the built-in labeler on worker threads, then committed.

import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Tinypool } from 'tinypool';
import { messageOf } from '../base/errors.js';
import { packageFile } from '../base/package.js';
import { readWeights } from '../labeler/models/weights.js';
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
  url: string | null;
  site: string;
  outcome: Outcome;
  reason?: string;
  /** Links to inner pages, where a draw was asked for and the page is `ok`. */
  links?: string[];
  /** The name of its segment, once that is on disk. */
  committed: Promise<string>;
}

// One thread that fetches cannot feed more.
const THREADS = Math.min(availableParallelism(), 8);
const V8_FLAGS = [
  // Each thread compiles the parser and the labeler anew. Smaller code saves more of that than it costs in running.
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-loop-peeling',
  // Nodes die with their page. Where V8 guesses that they live long, pages take up to a quarter more time.
  '--no-allocation-site-pretenuring',
  // Little survives a page, and no core is free to help.
  '--no-parallel-scavenge',
];
// Past this, the fault is not the pages'.
const MOST_CRASHES_IN_A_ROW = 10;

export class Recorder {
  /** How many pages to keep in hand so that no thread waits. */
  readonly capacity = 4 * THREADS;
  readonly run: Run;
  private readonly writer: SegmentWriter;
  private pool: Tinypool | undefined;
  private crashesInARow = 0;

  constructor(
    study: Study,
    private readonly options: RecorderOptions,
  ) {
    this.run = study.beginRun(
      options.command,
      { ...options.settings, weights: options.weights },
      readWeights(options.weights).name,
      options.versions,
    );
    this.writer = new SegmentWriter(study, this.run, options.longestWaitMs);
  }

  /** Threads start on demand. A caller that expects pages can have them start while it does other work. */
  threads(pages = 1): Tinypool {
    if (!this.pool) for (const flag of V8_FLAGS) setFlagsFromString(flag);
    return (this.pool ??= new Tinypool({
      filename: pathToFileURL(packageFile('dist/store/page-thread.js')).href,
      // Threads inherit Node's flags, and this one would forbid them to load a file.
      execArgv: process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined,
      minThreads: Math.min(THREADS, pages),
      maxThreads: THREADS,
      idleTimeout: 60_000,
      concurrentTasksPerWorker: 3,
      // A page's tree dies young if the young generation can hold it.
      resourceLimits: { maxYoungGenerationSizeMb: 96 },
    }));
  }

  /** Resolves with the page's final outcome once it is labelled, before it is committed. */
  async add(capture: Capture, draw?: LinkDraw): Promise<Recorded> {
    const run = (page: Capture): Promise<PageRecord> =>
      this.threads().run({ capture: page, draw, weights: this.options.weights }, { name: 'capture' });
    // A thread that dies takes its other pages along, so each gets a second try. No one page may stop a whole run.
    const record = await run(capture)
      .catch(() => run(capture))
      .catch((error) => {
        if (++this.crashesInARow > MOST_CRASHES_IN_A_ROW) throw error;
        return run({ ...capture, outcome: 'crashed', reason: `Labelling failed: ${messageOf(error)}` });
      });
    if (record.labels) this.crashesInARow = 0;
    const { site, outcome, reason } = record.capture!;
    return { url: capture.url, site, outcome, reason, links: record.links, ...(await this.writer.add(record)) };
  }

  linksOf(page: StoredPage, draw: LinkDraw): Promise<string[]> {
    return this.threads().run({ page, draw }, { name: 'links' });
  }

  async relabel(page: StoredPage): Promise<void> {
    await this.writer.add(await this.threads().run({ page, weights: this.options.weights }, { name: 'relabel' }));
  }

  flush(): Promise<void> {
    return this.writer.flush();
  }

  /** Commits what is waiting. Await every `add` first. */
  async close(): Promise<void> {
    await Promise.all([this.writer.close(), this.pool?.destroy()]);
  }
}
