// Labels the stored pages that a labeler has not labelled yet. Its run becomes the one that the views show.

import { forEachConcurrently } from '../base/concurrency.js';
import type { Labeler } from '../labeler/labeler.js';
import { encodeLabels } from './page-record.js';
import { Recorder } from './recorder.js';
import { SegmentWriter } from './segment-writer.js';
import { readPage, type StoredPage } from './stored-page.js';
import type { Study } from './study.js';
import { Views } from './views.js';

export interface LabelOptions {
  /** Stops taking pages; those in hand are finished and committed. */
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

const UNLABELLED = 'page_id NOT IN (SELECT page_id FROM raw_labellings WHERE label_run = $run AND NOT degraded)';

/** A page whose labelling failed in part counts as not labelled. */
export const unlabelledPages = (views: Views, labelRun: string): AsyncGenerator<StoredPage> =>
  views.storedPages(UNLABELLED, { run: labelRun });

/** With the built-in labeler, on every core. Returns the number of pages labelled. */
export async function labelStudy(study: Study, options: LabelOptions & { weights?: string } = {}): Promise<number> {
  const recorder = new Recorder(study, { command: 'label', weights: options.weights });
  return labelEach(study, recorder.run.label_run, recorder.capacity, options, (page) => recorder.relabel(page)).finally(
    () => recorder.close(),
  );
}

/** With any labeler, such as one that waits on a server. `settings` go into the provenance. */
export async function labelStudyWith(
  study: Study,
  labeler: Labeler,
  options: LabelOptions & { pagesAtOnce?: number; settings?: Record<string, unknown> } = {},
): Promise<number> {
  const writer = new SegmentWriter(study, study.beginRun('label', options.settings ?? {}, labeler.name));
  return labelEach(study, labeler.name, options.pagesAtOnce ?? 8, options, async (page) => {
    await writer.add({ labels: await encodeLabels(readPage(page), page.page_id, labeler) });
  }).finally(() => writer.close());
}

function labelEach(
  study: Study,
  run: string,
  atOnce: number,
  { signal, onProgress }: LabelOptions,
  label: (page: StoredPage) => Promise<void>,
): Promise<number> {
  return Views.with(study, {}, async (views) => {
    const counted = `SELECT count(*) AS total FROM stored_pages WHERE outcome = 'ok' AND ${UNLABELLED}`;
    const { total } = (await views.rows<{ total: number }>(counted, { run }))[0]!;
    let done = 0;
    if (!total) return done;
    await forEachConcurrently(unlabelledPages(views, run), atOnce, async (page) => {
      signal?.throwIfAborted();
      await label(page);
      done++;
      onProgress?.(done, total);
    });
    return done;
  });
}
