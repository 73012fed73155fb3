// The study as DuckDB views, over the segments that were committed when it was opened.

import { readFileSync } from 'node:fs';
import type { DuckDBConnection, DuckDBValue } from '@duckdb/node-api';
import { messageOf, UserError } from '../base/errors.js';
import { packageFile } from '../base/package.js';
import { quoted } from '../base/text.js';
import type { Mode } from '../snapshot/model.js';
import { connect, plainValue, sqlString } from './duckdb.js';
import { checkedFiles, DamageError } from './integrity.js';
import type { StoredPage } from './stored-page.js';
import type { Study } from './study.js';
import { TABLE_NAMES, TABLES, WARC_FILE } from './tables.js';

export interface ViewOptions {
  /** The label run to show. The default is the one that the user last chose. */
  labels?: string;
  /** The mode that the statistics count. The default is that of the latest `ok` capture, or else of the latest failure. */
  mode?: Mode;
}

type SqlParameters = Record<string, DuckDBValue>;

/** These tables are small, so their checksums are tested each time; that of the texts only after an error. */
const decidesFigures = (file: string): boolean => file.endsWith('.parquet') && file !== 'texts.parquet';

/** DuckDB's own words for a damaged file name neither the file nor the cure. */
function explained(study: Study, error: unknown): never {
  if (!(error instanceof DamageError) && !/\b(Parser|Binder|Catalog) Error\b|abort/.test(messageOf(error))) {
    for (const segment of study.segments()) checkedFiles(study, segment, (file) => file.endsWith('.parquet'));
  }
  throw error;
}

export class Views {
  /** Null while nothing is labelled. */
  labelRun: string | null = null;
  mode: Mode = 'static';

  private constructor(
    readonly study: Study,
    readonly db: DuckDBConnection,
  ) {}

  static async open(study: Study, options: ViewOptions = {}): Promise<Views> {
    const views = new Views(study, await connect());
    try {
      await views.define(options);
      return views;
    } catch (error) {
      views.close();
      return explained(study, error);
    }
  }

  /** Opens the views for the length of `work`. */
  static async with<T>(study: Study, options: ViewOptions, work: (views: Views) => Promise<T>): Promise<T> {
    const views = await Views.open(study, options);
    return work(views)
      .catch((error) => explained(study, error))
      .finally(() => views.close());
  }

  /** Rows as plain JSON values; counts are numbers. */
  async rows<T = Record<string, unknown>>(sql: string, parameters?: SqlParameters): Promise<T[]> {
    return (await this.db.runAndReadAll(sql, parameters)).convertRowObjects(plainValue) as T[];
  }

  /** The same, for results too large to hold. Run no other query until it ends. */
  async *stream<T = Record<string, unknown>>(sql: string, parameters?: SqlParameters): AsyncGenerator<T> {
    const result = await this.db.stream(sql, parameters);
    for await (const rows of result.yieldConvertedRowObjects(plainValue)) yield* rows as T[];
  }

  /** The `ok` pages whose row in `pages` meets `condition`, in an order that depends on the pages alone. */
  async *storedPages(condition = 'true', parameters?: SqlParameters): AsyncGenerator<StoredPage> {
    const sql = `SELECT page_id, url, final_url, site, mode, duplicate_of, segment, warc_offset, warc_length
      FROM stored_pages WHERE outcome = 'ok' AND (${condition}) ORDER BY page_key, mode`;
    for await (const { segment, ...page } of this.stream<Omit<StoredPage, 'file'> & { segment: string }>(
      sql,
      parameters,
    )) {
      yield { ...page, file: this.study.path('segments', segment, WARC_FILE) };
    }
  }

  /**
   * The label runs that have labelled any page, the default first. Those that `label` chose lead, latest first. The rest
   * follow oldest first, so that adding pages never changes the labeler behind the figures.
   */
  async labelRuns(): Promise<string[]> {
    const stored = await this.rows<{ label_run: string }>('SELECT DISTINCT label_run FROM raw_labellings ORDER BY ALL');
    const runs = this.study.runs();
    const used = [...runs.toReversed(), ...runs.filter(({ command }) => command === 'label')].map(
      (run) => run.label_run,
    );
    return stored.map((row) => row.label_run).sort((a, b) => used.lastIndexOf(b) - used.lastIndexOf(a));
  }

  close(): void {
    this.db.closeSync();
  }

  private async define({ labels, mode }: ViewOptions): Promise<void> {
    const segments = this.study
      .segments()
      .map((name) => ({ name, files: checkedFiles(this.study, name, decidesFigures) }));
    for (const table of TABLE_NAMES) {
      const file = `${table}.parquet`;
      const paths = segments
        .filter(({ files }) => files.includes(file))
        .map(({ name }) => sqlString(this.study.path('segments', name, file)));
      const nulls = Object.entries(TABLES[table]).map(([name, type]) => `NULL::${type} AS "${name}"`);
      const source = paths.length
        ? `FROM read_parquet([${paths}], hive_partitioning = false)`
        : `SELECT ${nulls} LIMIT 0`;
      await this.db.run(`CREATE VIEW raw_${table} AS ${source}`);
    }

    const runs = await this.labelRuns();
    if (labels !== undefined && !runs.includes(labels)) {
      throw new UserError(`The study has no label run ${quoted(labels)}. It has: ${runs.join(', ') || 'none'}.`);
    }
    this.labelRun = labels ?? runs[0] ?? null;
    const latest = "SELECT mode FROM raw_captures ORDER BY outcome = 'ok' DESC, captured_at DESC, mode LIMIT 1";
    this.mode = mode ?? (await this.rows<{ mode: Mode }>(latest))[0]?.mode ?? 'static';
    await this.db.run(`
      SET VARIABLE label_run = ${sqlString(this.labelRun ?? '')};
      SET VARIABLE mode = ${sqlString(this.mode)};
      ${readFileSync(packageFile('sql/views.sql'), 'utf8')}`);
  }
}
