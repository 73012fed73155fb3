// The order in which pages are annotated. It is a stratified sample that favours the rare critical and residual paths,
// and is random within each stratum, so its weights hold wherever the annotator stops.

import type { Draw } from '../annotations/format.js';
import { groupBy } from '../base/group.js';
import { seededRandom, shuffled } from '../base/random.js';
import type { Views } from '../store/views.js';
import { sqlFile } from './sql-files.js';

/** The commonest kind of page first. A page is in the last stratum that it fits. */
const STRATA = ['no_paths', 'paths', 'critical', 'residual'] as const;

interface FramePage {
  page_id: string;
  stratum: (typeof STRATA)[number];
}

export interface DrawnPage {
  page_id: string;
  /** The pages that it stands for once the whole sample is annotated. */
  weight: number;
  sample: Draw;
}

/** The pages that a sample is drawn from. */
export const sampleFrame = (views: Views): Promise<FramePage[]> => views.rows(sqlFile('sample-frame'));

/** A larger `size` adds pages to the same sample. */
export function drawSample(
  frame: readonly FramePage[],
  size: number,
  { seed, label_run }: Pick<Draw, 'seed' | 'label_run'>,
): DrawnPage[] {
  const random = seededRandom(seed);
  const strata = groupBy(frame, ({ stratum }) => stratum);
  // Half of the draws are from all pages, since misses hide where the labeler saw nothing. A sixth each are from
  // pages with paths, with critical ones and with residual ones.
  let [rate, pagesLeft] = [0, frame.length];
  const queue = STRATA.flatMap((stratum) => {
    const pages = shuffled(strata.get(stratum) ?? [], random);
    rate += (stratum === 'no_paths' ? 3 : 1) / pagesLeft;
    pagesLeft -= pages.length;
    const sample = { seed, label_run, study_pages: frame.length, stratum, stratum_pages: pages.length };
    // Every stratum's first page comes before any second. The jitter keeps a page's place from telling its stratum.
    return pages.map(({ page_id }, at) => ({
      page_id,
      sample,
      turn: at ? (at + random()) / (rate * pages.length) : -random(),
    }));
  });
  const drawn = queue.sort((a, b) => a.turn - b.turn).slice(0, size);
  const drawnFrom = groupBy(drawn, ({ sample }) => sample.stratum);
  return drawn.map(({ page_id, sample }) => ({
    page_id,
    weight: sample.stratum_pages / drawnFrom.get(sample.stratum)!.length,
    sample,
  }));
}
