// Labels the stored pages that a labeler has not labelled yet. Its run becomes the one that the views show.

import { forEachConcurrently } from '../base/concurrency.js';
import type { Labeler } from '../labeler/labeler.js';
import type { Snapshot } from '../snapshot/model.js';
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
const unlabelledPages = (views: Views, labelRun: string): AsyncGenerator<StoredPage> =>
  views.storedPages(UNLABELLED, { run: labelRun });

async function countUnlabelled(views: Views, run: string): Promise<number> {
  const counted = `SELECT count(*) AS total FROM stored_pages WHERE outcome = 'ok' AND ${UNLABELLED}`;
  return (await views.rows<{ total: number }>(counted, { run }))[0]!.total;
}

/** How many pages a run has left, and a seeded sample of them, read one at a time. */
export function sampleUnlabelled(
  study: Study,
  labelRun: string,
  size: number,
): Promise<{ total: number; sample: Iterable<Snapshot> }> {
  return Views.with(study, {}, async (views) => {
    // A page's id is a hash.
    const first = `SELECT page_id FROM stored_pages WHERE outcome = 'ok' AND ${UNLABELLED} ORDER BY page_id LIMIT $size`;
    const pages: StoredPage[] = [];
    for await (const page of views.storedPages(`page_id IN (${first})`, { run: labelRun, size })) pages.push(page);
    function* sample() {
      for (const page of pages) yield readPage(page);
    }
    return { total: await countUnlabelled(views, labelRun), sample: sample() };
  });
}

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
    const total = await countUnlabelled(views, run);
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
