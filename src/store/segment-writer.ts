// Gathers page records and decides when they become a segment.

import { readdir, rm, stat } from 'node:fs/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { connect } from './duckdb.js';
import type { PageRecord } from './page-record.js';
import { writeSegment } from './segment.js';
import type { Run, Study } from './study.js';

const MOST_BYTES = 16 * 2 ** 20;
// A kill loses what is not yet committed. The wait is a twentieth of the run so far, so a short run loses little
// and a long one makes few files.
const SHORTEST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 30_000;
const ABANDONED_AFTER_MS = 3_600_000;

interface Batch {
  records: PageRecord[];
  bytes: number;
  timer: NodeJS.Timeout;
  commit: () => void;
  committed: Promise<string>;
}

export class SegmentWriter {
  private db: Promise<DuckDBConnection> | undefined;
  private readonly began = performance.now();
  private batch: Batch | undefined;
  /** Settles when every batch sent so far is on disk. Once it fails, nothing more is written. */
  private written: Promise<unknown>;
  private unwritten = 0;
  private failure: unknown;

  constructor(
    private readonly study: Study,
    private readonly run: Run,
    private readonly longestWaitMs = LONGEST_WAIT_MS,
  ) {
    this.written = removeAbandoned(study);
  }

  /** Resolves when there is room for more. `committed` names this record's segment once that is on disk. */
  async add(record: PageRecord): Promise<{ committed: Promise<string> }> {
    if (this.failure) throw this.failure;
    const batch = (this.batch ??= this.newBatch());
    batch.records.push(record);
    for (const block of [record.warc, record.screenshot, ...Object.values(record.labels ?? {})])
      batch.bytes += block?.length ?? 0;
    if (batch.bytes >= MOST_BYTES) this.send();
    if (this.unwritten > 1) await this.written;
    return { committed: batch.committed };
  }

  /** Commits what is waiting. */
  async flush(): Promise<void> {
    this.send();
    await this.written;
  }

  async close(): Promise<void> {
    await this.flush().finally(async () => (await this.db)?.closeSync());
  }

  private send(): void {
    if (!this.batch) return;
    clearTimeout(this.batch.timer);
    this.batch.commit();
    this.batch = undefined;
  }

  private newBatch(): Batch {
    const records: PageRecord[] = [];
    const waitMs = Math.min(this.longestWaitMs, Math.max(SHORTEST_WAIT_MS, (performance.now() - this.began) / 20));
    let commit = (): void => undefined;
    const committed = new Promise<string>((resolve) => {
      commit = () => {
        this.unwritten++;
        const written = this.written.then(async () => {
          const segment = await writeSegment(
            this.study,
            this.run.id,
            records,
            await (this.db ??= connect({ threads: '1' })),
          );
          this.unwritten--;
          return segment;
        });
        this.written = written;
        resolve(written);
      };
    });
    committed.catch((error) => (this.failure = error));
    return { records, bytes: 0, commit, committed, timer: setTimeout(() => this.send(), waitMs) };
  }
}

/** A killed process leaves its draft behind. Recent ones may be another writer's. */
async function removeAbandoned(study: Study): Promise<void> {
  for (const name of await readdir(study.path('incoming')).catch(() => [])) {
    const draft = study.path('incoming', name);
    const age = Date.now() - (await stat(draft).then(({ mtimeMs }) => mtimeMs, Date.now));
    if (age > ABANDONED_AFTER_MS) await rm(draft, { recursive: true, force: true });
  }
}
