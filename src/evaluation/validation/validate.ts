// Compares a study's stored labels with annotations.

import { ROLES, type Validation } from '../../analysis/validation-result.js';
import type { Annotation } from '../../annotations/format.js';
import { locateMarks } from '../../annotations/locate.js';
import type { Origin } from '../../annotations/origin.js';
import { readAnnotations } from '../../annotations/read.js';
import { confusionOf } from '../../annotations/score.js';
import { UserError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import type { Snapshot } from '../../snapshot/model.js';
import { pairAnnotations } from '../../store/annotated-pages.js';
import { type StoredLabels, storedLabels } from '../../store/stored-labels.js';
import { readPage } from '../../store/stored-page.js';
import type { Views } from '../../store/views.js';
import { agreements, type Comparison } from './agreement.js';
import { scoreSources, type Tally, tallyRole } from './label-scores.js';

const whereIs = ({ place = '', url }: Annotation) => ({ place, url });
const marksText = ({ exhaustive, marks }: Annotation) => exhaustive || marks.length > 0;

export async function validate(views: Views, files: readonly string[]): Promise<Validation> {
  const annotations = files.flatMap((file) => readAnnotations(file));
  const { pages, unmatched } = await pairAnnotations(views, annotations);
  if (!pages.length) throw nothingToScore(files, unmatched);
  const ids = pages.map(({ page }) => page.page_id);
  const runs = new Map<string, Map<string, StoredLabels>>();
  for (const run of await views.labelRuns()) runs.set(run, await storedLabels(views, ids, run));

  const tallies: Tally[] = [];
  const annotators: Comparison[] = [];
  const labelRuns: Comparison[] = [];
  const missing_marks: Validation['missing_marks'] = [];
  const missing_pages: Validation['missing_pages'] = unmatched.map((lost) => ({
    ...whereIs(lost),
    reason: 'not_in_study',
  }));
  for (const { page, annotations } of pages) {
    const snapshot = readPage(page);
    const labels = new Map(
      [...runs].flatMap(([run, pages]) => {
        const texts = pages.get(page.page_id)?.texts;
        // Positions mean nothing if another version of the parser found other text nodes.
        return texts?.auditor.length === snapshot.texts.length ? [[run, texts] as const] : [];
      }),
    );
    const verdicts = labels.get(views.labelRun ?? '');
    const located = annotations
      .filter(marksText)
      .map((annotation) => ({ annotation, marks: locateMarks(snapshot, annotation) }));
    for (const { annotation, marks } of located) {
      missing_marks.push(...marks.missing.map((mark) => ({ ...whereIs(annotation), ...mark })));
      if (!verdicts) missing_pages.push({ ...whereIs(annotation), reason: 'not_labelled' });
      else if (marks.texts.some(Boolean)) {
        const [auditor, judge] = [
          tallyRole(snapshot, marks, verdicts.auditor),
          tallyRole(snapshot, marks, verdicts.judge),
        ];
        tallies.push({ page, annotation, exhaustive: marks.exhaustive, auditor, judge });
      }
    }

    const independent = located.filter(({ annotation }) => !annotation.settles);
    const truths = new Map(independent.map(({ annotation, marks }) => [annotation.labelled_by, marks.texts]));
    annotators.push(...compareAll(snapshot, truths));
    for (const role of ROLES) {
      const origins = new Map([...labels].map(([run, texts]) => [run, texts[role]]));
      labelRuns.push(...compareAll(snapshot, origins).map((comparison) => ({ ...comparison, role })));
    }
  }

  return {
    files: [...files],
    label_run: views.labelRun,
    ...scoreSources(tallies),
    agreement: { annotators: agreements(annotators), label_runs: agreements(labelRuns) },
    defense: [],
    missing_marks,
    missing_pages,
  };
}

/** Each two of the parties that named the origins of a page's texts. */
function compareAll({ site, texts }: Snapshot, parties: Map<string, readonly (Origin | undefined)[]>): Comparison[] {
  const names = [...parties.keys()].sort();
  return names.flatMap((first, at) =>
    names.slice(at + 1).map((second) => ({
      between: [first, second],
      site,
      confusion: confusionOf(texts, parties.get(first)!, parties.get(second)!),
    })),
  );
}

function nothingToScore(files: readonly string[], [first]: Annotation[]): UserError {
  return new UserError(
    first
      ? `The study has none of the annotated pages, such as ${quoted(first.page_id ?? first.url!)} (${first.place}). Crawl or import them first.`
      : `There are no annotations in ${files.join(', ')}.`,
  );
}
