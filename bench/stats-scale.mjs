// Times `prismata stats` on synthetic studies: node bench/stats-scale.mjs [PAGES…]
// The tables are generated with SQL and have no stored pages behind them.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../dist/base/digest.js';
import { count, table } from '../dist/base/format.js';
import { connect, sqlString } from '../dist/store/duckdb.js';
import { Study } from '../dist/store/index.js';
import { MANIFEST_FILE } from '../dist/store/segment.js';
import { TABLES } from '../dist/store/tables.js';
import { BIN, scratchFolder } from './support.mjs';

const PAGES_A_SEGMENT = 1000;
const RUNS = 3;

// One site a page, the hardest case for grouping. Half have no untrusted node; the rest have 120 on average, skewed.
const GENERATORS = `
  CREATE MACRO uniform(key) AS (hash(key) % 1000003 + 0.5) / 1000003;
  CREATE MACRO new_pages(low, high) AS TABLE
    SELECT page, md5(page::VARCHAR)[:16] AS page_id, (hash(page) >> 11)::BIGINT AS labelling_id, 'site-' || page || '.example' AS site,
      'https://' || site || '/' AS url, CASE WHEN page % 2 THEN round(20 * ln(uniform(-page)) ** 2 * -ln(uniform(-page)))::INTEGER ELSE 0 END AS nodes
    FROM range(low, high) AS numbers (page)`;

const ROWS = {
  captures: (pages) => `
    SELECT page_id, url AS page_key, url, url AS final_url, site, 'static' AS mode, 'ok' AS outcome, 'synthetic' AS source,
      TIMESTAMP '2027-01-01' + to_seconds(page) AS captured_at, page + 1 AS rank, md5(url)[:16] AS fingerprint, 'synthetic' AS segment
    FROM ${pages}`,
  labellings: (pages) => `SELECT labelling_id, page_id, 'synthetic' AS label_run, false AS degraded FROM ${pages}`,
  nodes: (pages) => `
    SELECT labelling_id, element, 'div' AS tag, 'user' AS origin, bits % 3 = 0 AS is_instance, bits % 19 = 0 AS is_region,
      CASE bits % 11 WHEN 0 THEN 'link' WHEN 1 THEN 'control' END AS action, bits % 7 = 0 AS link_below,
      bits % 23 = 0 AS control_below, bits % 13 > 0 AS cued
    FROM (SELECT labelling_id, unnest(range(nodes)) AS element, hash(labelling_id + element) AS bits FROM ${pages})`,
};

async function generate(dir, pages) {
  const study = Study.openOrCreate(dir);
  const db = await connect();
  await db.run(GENERATORS);
  for (const name of Object.keys(ROWS)) {
    await db.run(
      `CREATE TABLE ${name} (${Object.entries(TABLES[name]).map(([column, type]) => `"${column}" ${type}`)})`,
    );
  }
  for (let first = 0; first < pages; first += PAGES_A_SEGMENT) {
    const segment = study.path('segments', `synthetic-${first}`);
    mkdirSync(segment, { recursive: true });
    const sums = {};
    for (const [name, rows] of Object.entries(ROWS)) {
      await db.run(`
        INSERT INTO ${name} BY NAME ${rows(`new_pages(${first}, ${Math.min(pages, first + PAGES_A_SEGMENT)})`)};
        COPY ${name} TO ${sqlString(join(segment, `${name}.parquet`))} (COMPRESSION zstd, COMPRESSION_LEVEL 1);
        TRUNCATE ${name}`);
      sums[`${name}.parquet`] = sha256(readFileSync(join(segment, `${name}.parquet`)));
    }
    writeFileSync(join(segment, MANIFEST_FILE), JSON.stringify({ run_id: 'synthetic', sha256: sums }));
  }
  db.closeSync();
}

function timeStats(dir) {
  const began = performance.now();
  const output = execFileSync('node', [BIN, 'stats', '--study', dir, '--format', 'json']);
  return { seconds: (performance.now() - began) / 1000, stats: JSON.parse(output) };
}

const rows = [];
for (const pages of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000]) {
  const dir = scratchFolder();
  await generate(dir, pages);
  const runs = Array.from({ length: RUNS }, () => timeStats(dir)).sort((a, b) => a.seconds - b.seconds);
  const { seconds, stats } = runs[RUNS >> 1];
  rows.push([count(stats.pages), count(stats.readings.node.paths), seconds.toFixed(2)]);
}
console.log(table(['synthetic pages', 'untrusted nodes', `seconds (median of ${RUNS})`], rows));
