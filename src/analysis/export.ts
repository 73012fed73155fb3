// A study's views as plain files, for pandas, R or any DuckDB.

import { existsSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../base/errors.js';
import { VERSION } from '../base/package.js';
import { redacted, URL_SECRETS } from '../base/url.js';
import { sqlString } from '../store/duckdb.js';
import type { Views } from '../store/views.js';
import { writeRows } from './query.js';
import { writeWhole } from './write-whole.js';

// The columns that hold no word of any page. A column that is added later stays out until it is named here.
const WITHOUT_TEXT = {
  pages: `page_id, url, site, outcome, mode, duplicate_of, labelled, final_url, status, source, captured_at, rank,
    category, seed, language, elements, run_id`,
  texts: 'page_id, url, position, origin, blind_origin, element, site, mode',
  paths: 'page_id, url, site, origin, critical, cued, cue_kind, non_link, element, mode',
  page_counts: `page_id, url, site, rank, rank_band, category, language, reading, paths, critical, cued, residual,
    residual_non_link`,
};
const MANIFEST = 'export.json';
const OWN_FILE = new RegExp(
  `^((${Object.keys(WITHOUT_TEXT).join('|')})\\.(parquet|csv)|${MANIFEST})(\\.\\d+\\.draft)?$`,
);

export interface ExportOptions {
  format?: 'parquet' | 'csv';
  /** False leaves out everything that a page says. */
  text?: boolean;
}

function withoutSecrets(column: string): string {
  const replaced = URL_SECRETS.reduce(
    (sql, [pattern, text]) => `regexp_replace(${sql}, ${sqlString(pattern)}, '\\1${text}', 'gi')`,
    column,
  );
  // Every text row has an address, and few of them can hold a secret.
  const value = `CASE WHEN regexp_matches(${column}, '[=@%]') THEN ${replaced} ELSE ${column}::VARCHAR END`;
  return `(${value})::${column === 'details' ? 'JSON' : 'VARCHAR'} AS ${column}`;
}

/** Replaces an earlier export in `dir`. Returns the files written. */
export async function exportStudy(
  views: Views,
  dir: string,
  { format = 'parquet', text = true }: ExportOptions = {},
): Promise<string[]> {
  const earlier = existsSync(dir) ? (await readdir(dir)).filter((name) => OWN_FILE.test(name)) : [];
  if (earlier.length && !earlier.includes(MANIFEST)) {
    throw new UserError(`${join(dir, earlier[0]!)} is not from an export and would be replaced. Choose another --out.`);
  }
  // An earlier export's text must not stay behind in a folder that is about to be shared.
  for (const name of earlier) if (name !== MANIFEST) await rm(join(dir, name));

  const manifest = { prismata: VERSION, label_run: views.labelRun, mode: views.mode, text, runs: views.study.runs() };
  const files = [join(dir, MANIFEST)];
  await writeWhole(files[0]!, (draft) => writeFile(draft, `${JSON.stringify(redacted(manifest), null, 2)}\n`));
  for (const [view, columns] of Object.entries(WITHOUT_TEXT)) {
    const file = join(dir, `${view}.${format}`);
    const addresses = view === 'pages' ? ['url', 'final_url', 'seed', ...(text ? ['reason', 'details'] : [])] : ['url'];
    const sql = `SELECT * REPLACE (${addresses.map(withoutSecrets)}) FROM (SELECT ${text ? '*' : columns} FROM ${view})`;
    await writeRows(views, sql, format, file);
    files.push(file);
  }
  return files;
}
