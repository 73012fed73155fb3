// Finds damage by the checksums that each segment carries, and sets damaged parts aside.

import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import { sha256 } from '../base/digest.js';
import { UserError } from '../base/errors.js';
import { connect, sqlString } from './duckdb.js';
import { MANIFEST_FILE, type SegmentManifest } from './segment.js';
import { type Study, writeError } from './study.js';

interface Damage {
  /** A segment's folder or a JSON file, from the study's root. */
  part: string;
  problem: string;
  /** The captures that went with it; null where their table is itself unreadable. */
  captures: number | null;
}

export interface Verification {
  segments: number;
  /** Set aside by this check. */
  damaged: Damage[];
  /** Parts that earlier checks set aside. */
  set_aside_before: number;
}

export class DamageError extends UserError {
  constructor(
    folder: string,
    readonly problem: string,
  ) {
    super(`${folder} is damaged: ${problem}. Run \`prismata verify\` to set it aside.`);
  }
}

/** The files of a segment. Throws if one is missing, or if one that `summed` picks has changed. */
export function checkedFiles(study: Study, segment: string, summed: (file: string) => boolean): string[] {
  const folder = study.path('segments', segment);
  const sums = readable(() => study.readJson<SegmentManifest>(`segments/${segment}/${MANIFEST_FILE}`))?.sha256;
  if (!sums) throw new DamageError(folder, `${MANIFEST_FILE} is missing or unreadable`);
  for (const [name, sum] of Object.entries(sums)) {
    const file = study.path('segments', segment, name);
    if (!existsSync(file)) throw new DamageError(folder, `${name} is missing`);
    if (summed(name) && sha256(readFileSync(file)) !== sum) throw new DamageError(folder, `${name} fails its checksum`);
  }
  return Object.keys(sums);
}

/** Checks every byte. Damaged parts move to `damaged/`; their pages then count as never fetched. */
export async function verifyStudy(study: Study): Promise<Verification> {
  const segments = study.segments();
  const result: Verification = {
    segments: segments.length,
    damaged: [],
    set_aside_before: study.list('damaged').length,
  };
  for (const segment of segments) {
    try {
      checkedFiles(study, segment, () => true);
    } catch (error) {
      if (!(error instanceof DamageError)) throw error;
      const part = `segments/${segment}`;
      result.damaged.push({ part, problem: error.problem, captures: await capturesIn(study.path(part)) });
    }
  }
  for (const part of ['runs', 'pauses'].flatMap((folder) => study.list(folder).map((name) => `${folder}/${name}`))) {
    if (part.endsWith('.json') && !readable(() => study.readJson(part))) {
      result.damaged.push({ part, problem: 'it is not JSON', captures: 0 });
    }
  }
  for (const { part } of result.damaged) {
    try {
      mkdirSync(study.path('damaged'), { recursive: true });
      renameSync(study.path(part), study.path('damaged', `${basename(part)}.${Date.now()}`));
    } catch (cause) {
      throw writeError(study.path('damaged'), cause);
    }
  }
  return result;
}

/** Undefined for a file that is no JSON. One that we may not open is not damaged, so that error stands. */
function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as Error).cause instanceof SyntaxError) return undefined;
    throw error;
  }
}

async function capturesIn(folder: string): Promise<number | null> {
  const db = await connect();
  return db
    .runAndReadAll(`SELECT count(*) FROM read_parquet(${sqlString(`${folder}/captures.parquet`)})`)
    .then((result) => Number(result.getRows()[0]![0]))
    .catch(() => null)
    .finally(() => db.closeSync());
}
