// Stores what an importer yields, and leaves out what the study has already.

import { fileURLToPath } from 'node:url';
import { forEachConcurrently } from '../../base/concurrency.js';
import { UserError } from '../../base/errors.js';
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
  const { lastSeen, keys, addresses } = await alreadyStored(study);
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
      checkAddress(capture, addresses);
      if (!noteIfLater(lastSeen, pageIdOf(capture), Date.parse(capture.capturedAt))) return void counts.known++;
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

/** A later capture of the same bytes is stored too: another version may lie between the two, now or in a later import. */
function noteIfLater(lastSeen: Map<string, number>, pageId: string, time: number): boolean {
  if (time <= (lastSeen.get(pageId) ?? -Infinity)) return false;
  lastSeen.set(pageId, time);
  return true;
}

/** An HTML file is known by its path. Under a second address it would be passed over, or hide the page stored before. */
function checkAddress({ key = '', url }: Capture, addresses: Map<string, string>): void {
  const earlier = addresses.get(key) ?? url;
  if (earlier === url || url === key) return;
  throw new UserError(
    `The study has ${fileURLToPath(key)} as ${earlier}, not ${url}. If it is another page, rename the file; to correct its address, import into a new study.`,
  );
}

async function alreadyStored(study: Study) {
  const stored = { lastSeen: new Map<string, number>(), keys: new Set<string>(), addresses: new Map<string, string>() };
  if (!study.segments().length) return stored;
  await Views.with(study, {}, async (views) => {
    const sql = 'SELECT page_id, page_key, url, source, outcome, epoch_ms(captured_at) AS time FROM raw_captures';
    type Stored = Record<'page_id' | 'page_key' | 'url' | 'source' | 'outcome', string> & { time: number };
    for await (const { page_id, page_key, url, source, outcome, time } of views.stream<Stored>(sql)) {
      noteIfLater(stored.lastSeen, page_id, time);
      if (source === 'html') stored.addresses.set(page_key, url);
      if (['mind2web', 'common-crawl'].includes(source) && outcome !== 'unreadable') stored.keys.add(page_key);
    }
  });
  return stored;
}
