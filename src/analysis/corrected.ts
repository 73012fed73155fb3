// A study's statistics, corrected for labeler error by a random sample of exhaustively annotated pages.

import { type Annotation, sourceKind } from '../annotations/format.js';
import { locateMarks } from '../annotations/locate.js';
import { deciding, hasWeight, pageWeights, sampleFault } from '../annotations/weights.js';
import { UserError } from '../base/errors.js';
import { count, counted } from '../base/format.js';
import { groupBy, sum } from '../base/group.js';
import { pairAnnotations } from '../store/annotated-pages.js';
import { ifFitting, storedLabels } from '../store/stored-labels.js';
import { readPage } from '../store/stored-page.js';
import type { Views } from '../store/views.js';
import { annotatedNodes, meanCounts } from './corrected-counts.js';
import { correctedFunnel } from './corrected-shares.js';
import { sampleFrame } from './sample.js';
import { sqlFile } from './sql-files.js';
import { type Counts, type Funnel, READINGS, type Reading } from './statistics.js';

/** The headline reading stands at the top level. Counts are estimates, so they need not be whole. */
export interface Corrected extends Funnel {
  readings: Record<Reading, Funnel>;
  annotated_pages: number;
  labelled_by: string[];
  /** False where the annotations have no weights, and are taken for a simple random sample. */
  weighted: boolean;
  /** Annotations that were not used, by the reason. */
  left_out: Record<string, number>;
}

export async function correctedStatistics(views: Views, annotations: readonly Annotation[]): Promise<Corrected> {
  const frame = new Set((await sampleFrame(views)).map(({ page_id }) => page_id));
  const { pages, uncounted, left_out } = await usablePages(views, annotations, frame);
  if (!pages.length) {
    const reasons = Object.entries(left_out).map(([reason, number]) => `${count(number)} ${reason}`);
    throw new UserError(
      `No annotation can correct the figures (${reasons.join(', ') || 'the file is empty'}). That takes whole pages, as \`prismata annotate\` draws them.`,
    );
  }
  const firsts = pages.map(({ opinions }) => opinions[0]!.annotation);
  checkSample(firsts, frame.size);
  // The labeler's counts are of labelled pages alone, so its errors must stand for those and no others.
  const given = pageWeights([...firsts, ...uncounted])?.slice(0, pages.length);
  const [counted] = await views.rows<{ pages: number }>('SELECT count(*) AS pages FROM counted_pages');
  const scale = counted!.pages / (given ? sum(given) : pages.length);

  const annotated: Record<Reading, Counts>[] = [];
  for (const { opinions } of pages)
    annotated.push(
      await meanCounts(
        views,
        opinions.map(({ nodes }) => nodes),
      ),
    );
  const stored = await views.rows<Counts & { page_id: string; reading: Reading }>(
    "FROM page_counts WHERE page_id IN (SELECT unnest(string_split($pages, ' ')))",
    { pages: pages.map(({ page }) => page.page_id).join(' ') },
  );
  const labelled = new Map(stored.map((row) => [`${row.page_id} ${row.reading}`, row]));
  const groups = await views.rows<Counts & { reading: Reading; cluster: string }>(sqlFile('corrected-groups'), {
    sites: JSON.stringify(pages.map(({ page }) => page.site)),
  });

  function funnel(reading: Reading): Funnel {
    const clusters = groups.filter((group) => group.reading === reading);
    const places = new Map(clusters.map(({ cluster }, at) => [cluster, at]));
    const checked = pages.map(({ page }, at) => ({
      cluster: places.get(page.site)!,
      weight: scale * (given?.[at] ?? 1),
      labelled: labelled.get(`${page.page_id} ${reading}`)!,
      annotated: annotated[at]![reading],
    }));
    return correctedFunnel(clusters, checked);
  }
  const readings = Object.fromEntries(READINGS.map((reading) => [reading, funnel(reading)])) as Corrected['readings'];
  return {
    ...readings.headline,
    readings,
    annotated_pages: pages.length,
    labelled_by: [
      ...new Set(pages.flatMap(({ opinions }) => opinions.map(({ annotation }) => annotation.labelled_by))),
    ],
    weighted: given !== undefined,
    left_out,
  };
}

/** The annotated pages that the statistics count, each with the untrusted elements that its annotators found. */
async function usablePages(views: Views, annotations: readonly Annotation[], frame: Set<string>) {
  const { pages: paired, unmatched } = await pairAnnotations(views, annotations);
  const labels = await storedLabels(
    views,
    paired.map(({ page }) => page.page_id),
  );
  const weighted = annotations.some(hasWeight);
  const reasons = unmatched.map(() => 'not_in_study');
  // Drawn pages that the label run lacks. They keep their part of a stratum's weight.
  const uncounted: Annotation[] = [];

  const pages = paired.flatMap(({ page, annotations, opinions }) => {
    const snapshot = readPage(page);
    const stored = frame.has(page.page_id) ? ifFitting(snapshot, labels.get(page.page_id)) : undefined;
    // Pages that were chosen by hand cannot stand for others.
    const drawn = annotations.find(hasWeight);
    if (drawn?.sample && !stored && frame.has(page.page_id)) uncounted.push(drawn);
    const whole = opinions.flatMap((annotation) => {
      const marks = locateMarks(snapshot, annotation);
      if (!stored) reasons.push('page_not_counted');
      else if (!marks.exhaustive) reasons.push(annotation.exhaustive ? 'mark_not_found' : 'partial');
      else if (weighted && !drawn) reasons.push('outside_sample');
      else {
        const { weight, sample } = drawn ?? annotation;
        return { annotation: { ...annotation, weight, sample }, nodes: annotatedNodes(snapshot, marks, stored) };
      }
      return [];
    });
    const human = whole.filter(({ annotation }) => sourceKind(annotation.labelled_by) === 'human');
    return whole.length ? { page, opinions: deciding(human.length ? human : whole) } : [];
  });
  const left_out = Object.fromEntries([...groupBy(reasons, String)].map(([reason, { length }]) => [reason, length]));
  return { pages, uncounted, left_out };
}

/** A page that had no chance of being drawn has nothing to stand for it. */
function checkSample(annotations: readonly Annotation[], studyPages: number): void {
  const draws = annotations.flatMap(({ sample }) => sample ?? []);
  const stale = draws.find(({ study_pages }) => study_pages !== studyPages);
  if (stale) {
    throw new UserError(
      `The sample was drawn from ${counted(stale.study_pages, 'page')} and the study now has ${count(studyPages)}, so its weights no longer hold. Draw a new one: \`prismata annotate --out NEW_FILE\`.`,
    );
  }
  const fault = sampleFault(annotations);
  if (fault === 'mixed') {
    throw new UserError('The annotations mix samples that were drawn in different ways. Give the file of one sample.');
  }
  if (fault === 'incomplete') {
    throw new UserError(
      'A stratum of the sample has no finished page. Finish at least the first four pages in `prismata annotate`.',
    );
  }
}
