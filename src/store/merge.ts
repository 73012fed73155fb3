// Joins studies by copying segments. Their names are unique across machines, so merging again adds only what is new.

import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { checkedFiles, DamageError } from './integrity.js';
import { commitDraft, MANIFEST_FILE } from './segment.js';
import { newId, type Study, writeError } from './study.js';

export interface Merged {
  copied: number;
  /** Segments that the study had before. */
  present: number;
}

/** Changes no source. A damaged segment stops it, and what was copied until then stays. */
export async function mergeStudies(study: Study, sources: readonly Study[], signal?: AbortSignal): Promise<Merged> {
  const merged: Merged = { copied: 0, present: 0 };
  const known = new Set(study.segments());
  for (const source of sources) {
    // Listed before the runs are, so that each has its run even while a worker is writing.
    const segments = source.segments();
    for (const name of jsonFiles(source, 'runs')) {
      if (!study.readJson(name)) study.writeJson(name, source.readJson(name));
    }
    for (const name of jsonFiles(source, 'pauses')) {
      const until = (of: Study) => of.readJson<{ until: number }>(name)?.until ?? 0;
      if (until(source) > until(study)) study.writeJson(name, source.readJson(name));
    }
    for (const segment of segments) {
      signal?.throwIfAborted();
      if (!known.has(segment)) await copySegment(source, study, segment);
      merged[known.has(segment) ? 'present' : 'copied']++;
      known.add(segment);
    }
  }
  return merged;
}

const jsonFiles = (study: Study, folder: string): string[] =>
  study.list(folder).flatMap((name) => (name.endsWith('.json') ? `${folder}/${name}` : []));

async function copySegment(source: Study, study: Study, segment: string): Promise<void> {
  const folder = source.path('segments', segment);
  const files = checkedFiles(source, segment, (file) => {
    if (file !== basename(file)) throw new DamageError(folder, `${MANIFEST_FILE} names a file outside it`);
    return true;
  });
  const draft = study.path('incoming', newId());
  try {
    await mkdir(draft, { recursive: true });
    for (const file of [...files, MANIFEST_FILE]) {
      await writeFile(join(draft, file), await readFile(join(folder, file)), { flush: true });
    }
    await commitDraft(study, draft, segment);
  } catch (cause) {
    await rm(draft, { recursive: true, force: true }).catch(() => undefined);
    throw writeError(study.dir, cause);
  }
}
