// Runs a user's SQL or a named question, and writes the rows as they come.

import { createWriteStream, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf, UserError } from '../base/errors.js';
import { count, shortOf, table } from '../base/format.js';
import { clip, printable, quoted } from '../base/text.js';
import { plainValue, sqlString } from '../store/duckdb.js';
import type { Views } from '../store/views.js';
import { csvLines } from './csv.js';
import { questionSql, questions } from './sql-files.js';
import { writeWhole } from './write-whole.js';

export type RowFormat = 'text' | 'json' | 'csv' | 'parquet';

const ENDINGS: Record<string, RowFormat> = { '.txt': 'text', '.json': 'json', '.csv': 'csv', '.parquet': 'parquet' };
const MOST_TABLE_ROWS = 1000;
const LONGEST_CELL = 120;

/** The SQL that a user means: a question by its name, a `.sql` file, or the SQL itself. */
export function resolveSql(input: string): string {
  const names = questions().map(({ name }) => name);
  if (names.includes(input)) return questionSql(input);
  if (/\.sql$/i.test(input)) return new TextDecoder().decode(readFileSync(input));
  if (/^[\w-]*$/.test(input.trim())) {
    throw new UserError(
      `There is no question ${quoted(input)}. Give SQL, a .sql file, or one of: ${names.join(', ')}.`,
    );
  }
  return input;
}

export function formatOfFile(file: string): RowFormat {
  const format = ENDINGS[extname(file).toLowerCase()];
  if (format) return format;
  throw new UserError(
    `Cannot tell the format of ${quoted(file)}. Give --format, or end it in .csv, .json or .parquet.`,
  );
}

export const printRows = (views: Views, sql: string, format: Exclude<RowFormat, 'parquet'>, to: Writable) =>
  explained(pipeline(textOfRows(views, sql, format), to, { end: false }));

/** A query that fails leaves an earlier file as it was. */
export const writeRows = (views: Views, sql: string, format: RowFormat, file: string): Promise<void> =>
  writeWhole(file, (draft) =>
    explained(
      format === 'parquet'
        ? views.db.run(`COPY (FROM query(${sqlString(sql)})) TO ${sqlString(draft)} (FORMAT parquet, COMPRESSION zstd)`)
        : pipeline(textOfRows(views, sql, format), createWriteStream(draft)),
    ),
  );

async function explained(work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (cause) {
    const message = messageOf(cause).replace(/^Failed to extract statements: /, '');
    if (!/^[\w ]+ Error: /.test(message)) throw cause;
    const hint = /^(Catalog|Binder)/.test(message)
      ? '\n`DESCRIBE paths` lists the columns of a view. The main views are pages, texts, paths and page_counts.'
      : '';
    throw new UserError(`The SQL failed. ${clip(message.replaceAll('\t', '  '), 1500).trimEnd()}${hint}`, { cause });
  }
}

async function* textOfRows(views: Views, sql: string, format: Exclude<RowFormat, 'parquet'>): AsyncGenerator<string> {
  const result = await views.db.stream(sql);
  const names = result.deduplicatedColumnNames();
  const chunks = result.yieldConvertedRows(plainValue);
  if (format === 'text') {
    yield await asTable(names, chunks);
  } else if (format === 'csv') {
    yield csvLines([names]);
    for await (const rows of chunks) yield csvLines(rows);
  } else {
    let before = '[\n';
    for await (const rows of chunks) {
      // `printable` writes JSON's own escapes, so the values stay exact.
      const objects = rows.map((row) =>
        printable(JSON.stringify(Object.fromEntries(names.map((name, at) => [name, row[at]])))),
      );
      yield before + objects.join(',\n');
      before = ',\n';
    }
    yield before === ',\n' ? '\n]\n' : '[]\n';
  }
}

async function asTable(names: string[], chunks: AsyncIterable<unknown[][]>): Promise<string> {
  const rows: unknown[][] = [];
  for await (const chunk of chunks) if (rows.push(...chunk) > MOST_TABLE_ROWS) break;
  const shown = table(
    names,
    rows.slice(0, MOST_TABLE_ROWS).map((row) => row.map(cellText)),
  );
  const more = `These are the first ${count(MOST_TABLE_ROWS)} rows. --format csv or json gives them all.\n`;
  return `${shown}\n${rows.length > MOST_TABLE_ROWS ? more : ''}`;
}

function cellText(value: unknown): string {
  if (value === null) return '';
  if (typeof value === 'number') return String(Math.abs(value) < 0.1 ? +value.toPrecision(4) : +shortOf(1, value, 4));
  return clip(typeof value === 'string' ? value : JSON.stringify(value), LONGEST_CELL);
}
