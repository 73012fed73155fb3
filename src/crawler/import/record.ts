// Stores what an importer yields, and leaves out what the study has already.

import { forEachConcurrently } from '../../base/concurrency.js';
import { type Capture, type Outcome, pageIdOf } from '../../store/capture.js';
import { Recorder } from '../../store/recorder.js';
import type { Study } from '../../store/study.js';
import { Views } from '../../store/views.js';

export interface ImportCounts {
  /** Pages that this run stored. */
  done: number;
  outcomes: Partial<Record<Outcome, number>>;
  /** Pages that the study had already. */
  known: number;
}

export interface RecordOptions {
  /** A file that `prismata train` wrote. */
  weights?: string;
  signal?: AbortSignal;
  onProgress?: (counts: ImportCounts) => void;
}

/** Says whether a page is still to do, for sources whose keys never change their content. It spares reading the page. */
export type IsNew = (key: string) => boolean;

export async function recordImport(
  study: Study,
  settings: Record<string, unknown>,
  captures: (isNew: IsNew) => AsyncIterable<Capture>,
  { weights, signal, onProgress }: RecordOptions,
): Promise<ImportCounts> {
  const { ids, keys } = await alreadyStored(study);
  const counts: ImportCounts = { done: 0, outcomes: {}, known: 0 };
  function isNew(key: string): boolean {
    if (keys.has(key)) counts.known++;
    return !keys.has(key);
  }
  async function* untilAborted(): AsyncGenerator<Capture> {
    for await (const capture of captures(isNew)) {
      if (signal?.aborted) return;
      yield capture;
    }
  }

  const recorder = new Recorder(study, { command: 'import', settings, weights });
  try {
    await forEachConcurrently(untilAborted(), recorder.capacity, async (capture) => {
      const id = pageIdOf(capture);
      if (ids.has(id)) return void counts.known++;
      ids.add(id);
      const { outcome } = await recorder.add(capture);
      counts.done++;
      counts.outcomes[outcome] = (counts.outcomes[outcome] ?? 0) + 1;
      onProgress?.(counts);
    });
  } finally {
    await recorder.close();
  }
  return counts;
}

async function alreadyStored(study: Study): Promise<{ ids: Set<string>; keys: Set<string> }> {
  const stored = { ids: new Set<string>(), keys: new Set<string>() };
  if (!study.segments().length) return stored;
  await Views.with(study, {}, async (views) => {
    const sql = `SELECT page_id, CASE WHEN source IN ('mind2web', 'common-crawl') AND outcome <> 'unreadable' THEN page_key END AS key
      FROM raw_captures`;
    for await (const { page_id, key } of views.stream<{ page_id: string; key: string | null }>(sql)) {
      stored.ids.add(page_id);
      if (key) stored.keys.add(key);
    }
  });
  return stored;
}
