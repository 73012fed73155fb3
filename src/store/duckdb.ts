import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBValueConverter, Json } from '@duckdb/node-api';

// Importing this CommonJS package would have Node scan its hundred files for export names. It loads on first use,
// so that a new crawl's requests do not wait for it.
let duckdb: typeof import('@duckdb/node-api');

export const sqlString = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** An in-memory database, which takes no lock on the study and downloads nothing. */
export async function connect(settings: Record<string, string> = {}): Promise<DuckDBConnection> {
  duckdb ??= createRequire(import.meta.url)('@duckdb/node-api');
  const instance = await duckdb.DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    temp_directory: join(tmpdir(), `prismata-duckdb-${process.pid}`),
    ...settings,
  });
  const connection = await instance.connect();
  // The connection keeps the database alive until it closes.
  instance.closeSync();
  return connection;
}

/** A value as JSON. Integers and decimals are numbers; an integer that a number cannot hold exactly stays text. */
export const plainValue: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof duckdb.DuckDBDecimalValue) return value.toDouble();
  return duckdb.JsonDuckDBValueConverter(value, type, converter);
};
