// Feeds a study's annotated pages to the labeler's training.

import { locateMarks } from '../annotations/locate.js';
import { readAnnotations } from '../annotations/read.js';
import { deciding } from '../annotations/weights.js';
import { type Training, type TrainingOptions, train } from '../labeler/training/train.js';
import { pairAnnotations } from '../store/annotated-pages.js';
import { readPage } from '../store/stored-page.js';
import type { Views } from '../store/views.js';

export interface StudyTraining extends Training {
  left_out: Record<'not_in_study' | 'not_exhaustive', number>;
}

/** Of several exhaustive annotations of a page, the one that settles them counts, or else the first. */
export async function trainOnStudy(
  views: Views,
  files: readonly string[],
  options?: TrainingOptions,
): Promise<StudyTraining> {
  const annotations = (await Promise.all(files.map((file) => readAnnotations(file)))).flat();
  const { pages, unmatched } = await pairAnnotations(views, annotations);
  function* source() {
    for (const { page, opinions } of pages) {
      if (!opinions.some(({ exhaustive }) => exhaustive)) continue;
      const snapshot = readPage(page);
      const located = opinions.map((annotation) => ({ annotation, truth: locateMarks(snapshot, annotation) }));
      const [chosen] = deciding(located.filter(({ truth }) => truth.exhaustive));
      if (chosen) yield { snapshot, truth: chosen.truth };
    }
  }
  const training = await train(source, options);
  return { ...training, left_out: { not_in_study: unmatched.length, not_exhaustive: pages.length - training.pages } };
}
