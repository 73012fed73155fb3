// Writes one immutable segment. It is built in `incoming/` and committed by a rename, so it is whole or absent.

import { createWriteStream } from 'node:fs';
import { mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { sha256 } from '../base/digest.js';
import { sqlString } from './duckdb.js';
import type { PageRecord } from './page-record.js';
import { newId, type Study, writeError } from './study.js';
import { encodeRows, isShared, TABLE_NAMES, TABLES, type TableName, WARC_FILE } from './tables.js';

export interface SegmentManifest {
  run_id: string;
  sha256: Record<string, string>;
}

export const MANIFEST_FILE = 'segment.json';
const NEWLINE = Buffer.from('\n');

/** Resolves with the segment's name. */
export async function writeSegment(
  study: Study,
  runId: string,
  records: PageRecord[],
  db: DuckDBConnection,
): Promise<string> {
  const segment = newId();
  const draft = study.path('incoming', segment);
  const manifest: SegmentManifest = { run_id: runId, sha256: {} };
  async function keep(name: string, blocks: Uint8Array[]): Promise<void> {
    manifest.sha256[name] = sha256(blocks);
    await writeBlocks(join(draft, name), blocks);
    await flush(join(draft, name));
  }

  let offset = 0;
  const captures = records.flatMap(({ capture, warc }) => {
    const place = warc && { warc_offset: offset, warc_length: warc.length };
    offset += warc?.length ?? 0;
    return capture ? { ...capture, ...place } : [];
  });

  try {
    await mkdir(draft, { recursive: true });
    if (offset)
      await keep(
        WARC_FILE,
        records.flatMap(({ warc }) => warc ?? []),
      );
    for (const { capture, screenshot } of records) if (screenshot) await keep(`${capture!.page_id}.png`, [screenshot]);
    for (const table of TABLE_NAMES) {
      const blocks =
        table === 'captures'
          ? [encodeRows(table, captures, { run_id: runId, segment })]
          : records.flatMap(({ labels }) => labels?.[table] ?? []);
      if (!blocks.some(({ length }) => length)) continue;
      const file = await writeParquet(db, draft, table, blocks);
      manifest.sha256[`${table}.parquet`] = sha256(await readFile(file));
      await flush(file);
    }
    await writeFile(join(draft, MANIFEST_FILE), JSON.stringify(manifest), { flush: true });
    await commitDraft(study, draft, segment);
    return segment;
  } catch (cause) {
    await rm(draft, { recursive: true, force: true }).catch(() => undefined);
    throw writeError(study.dir, cause);
  }
}

/** The folders are synced too: a power loss could otherwise undo a commit that a receipt or a merge has reported. */
export async function commitDraft(study: Study, draft: string, segment: string): Promise<void> {
  await flushFolder(draft);
  await mkdir(study.path('segments'), { recursive: true });
  await rename(draft, study.path('segments', segment));
  await flushFolder(study.path('segments'));
}

async function writeParquet(
  db: DuckDBConnection,
  folder: string,
  table: TableName,
  blocks: Uint8Array[],
): Promise<string> {
  const [lines, parquet] = [join(folder, `${table}.jsonl`), join(folder, `${table}.parquet`)];
  await writeBlocks(
    lines,
    blocks.flatMap((block) => [block, NEWLINE]),
  );
  const columns = Object.entries(TABLES[table]).map(
    ([name, type]) => `"${name}": '${type}${isShared(name) ? '' : '[]'}'`,
  );
  const rows = Object.keys(TABLES[table]).map((name) => (isShared(name) ? name : `unnest("${name}") AS "${name}"`));
  const longestLine = blocks.reduce((most, { length }) => Math.max(most, length + 1), 2 ** 20);
  await db.run(
    `COPY (SELECT ${rows} FROM read_ndjson(${sqlString(lines)}, columns = {${columns}}, maximum_object_size = ${longestLine}, hive_partitioning = false))
     TO ${sqlString(parquet)} (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)`,
  );
  await rm(lines);
  return parquet;
}

/** With no copy of them all in one. */
async function writeBlocks(file: string, blocks: Uint8Array[]): Promise<void> {
  const stream = createWriteStream(file);
  for (const block of blocks) stream.write(block);
  await finished(stream.end());
}

async function flush(file: string, flags = 'r+'): Promise<void> {
  const handle = await open(file, flags);
  await handle.sync().finally(() => handle.close());
}

/** Windows and some network mounts cannot sync a folder. */
const flushFolder = (folder: string): Promise<void> =>
  flush(folder, 'r').catch((error) => {
    if (!['EINVAL', 'EISDIR', 'ENOTSUP', 'EPERM'].includes(error.code)) throw error;
  });
