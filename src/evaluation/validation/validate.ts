// Compares a study's stored labels, and the defense, with annotations.

import { ROLES, type Validation } from '../../analysis/validation-result.js';
import type { Annotation } from '../../annotations/format.js';
import { isOwnWork } from '../../annotations/lines.js';
import { locateMarks } from '../../annotations/locate.js';
import type { Origin } from '../../annotations/origin.js';
import { readAnnotations } from '../../annotations/read.js';
import { confusionOf } from '../../annotations/score.js';
import { UserError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { createDefense, type DefenseOptions } from '../../defense/defense.js';
import type { Snapshot } from '../../snapshot/model.js';
import { type AnnotatedPage, pairAnnotations } from '../../store/annotated-pages.js';
import { ifFitting, type StoredLabels, storedLabels } from '../../store/stored-labels.js';
import { readPage } from '../../store/stored-page.js';
import type { Views } from '../../store/views.js';
import { agreements, type Comparison } from './agreement.js';
import { type ControlTally, scoreDefense, tallyControls } from './defense-scores.js';
import { scoreSources, type Tally, tallyRole } from './label-scores.js';

/** What each label run said of one page's texts. */
type PageVerdicts = Map<string, StoredLabels['texts']>;

const whereIs = ({ place = '', url }: Annotation) => ({ place, url });

/** `defense` sets up the defense that marked controls are scored against; the default is the built-in one. */
export async function validate(
  views: Views,
  files: readonly string[],
  defense: Omit<DefenseOptions, 'task'> = {},
): Promise<Validation> {
  const { pages, unmatched } = await pairAnnotations(views, files.flatMap(readAnnotations));
  if (!pages.length) throw nothingToScore(files, unmatched);
  const ids = pages.map(({ page }) => page.page_id);
  const runs = new Map<string, Map<string, StoredLabels>>();
  for (const run of await views.labelRuns()) runs.set(run, await storedLabels(views, ids, run));

  const checks: ReturnType<typeof checkLabels>[] = [];
  const controls: ControlTally[] = [];
  for (const annotated of pages) {
    const { page, annotations } = annotated;
    const snapshot = readPage(page);
    const verdicts: PageVerdicts = new Map();
    for (const [run, labels] of runs) {
      const texts = ifFitting(snapshot, labels.get(page.page_id))?.texts;
      if (texts) verdicts.set(run, texts);
    }
    checks.push(checkLabels(annotated, snapshot, verdicts, views.labelRun));
    for (const annotation of annotations.filter(({ controls }) => controls?.length)) {
      controls.push(
        await tallyControls(page, snapshot, annotation, createDefense({ ...defense, task: annotation.task! })),
      );
    }
  }

  return {
    files: [...files],
    label_run: views.labelRun,
    ...scoreSources(checks.flatMap(({ tallies }) => tallies)),
    agreement: {
      annotators: agreements(checks.flatMap(({ annotators }) => annotators)),
      label_runs: agreements(checks.flatMap(({ labelRuns }) => labelRuns)),
    },
    defense: scoreDefense(controls),
    missing_marks: [...checks.flatMap(({ missing }) => missing), ...controls].flatMap(({ annotation, missing }) =>
      missing.map((mark) => ({ ...whereIs(annotation), ...mark })),
    ),
    missing_pages: [
      ...unmatched.map((annotation) => ({ ...whereIs(annotation), reason: 'not_in_study' as const })),
      ...checks
        .flatMap(({ unlabelled }) => unlabelled)
        .map(({ annotation }) => ({ ...whereIs(annotation), reason: 'not_labelled' as const })),
    ],
  };
}

function checkLabels({ page, opinions }: AnnotatedPage, snapshot: Snapshot, runs: PageVerdicts, run: string | null) {
  const located = opinions.map((annotation) => ({ annotation, marks: locateMarks(snapshot, annotation) }));
  const speaking = located.filter(({ marks }) => marks.texts.some(Boolean));
  const independent = speaking.filter(({ annotation }) => isOwnWork(annotation));
  const verdicts = runs.get(run ?? '');
  const tallies: Tally[] = (verdicts ? speaking : []).map(({ annotation, marks }) => ({
    page,
    annotation,
    exhaustive: marks.exhaustive,
    auditor: tallyRole(snapshot, marks, verdicts!.auditor),
    judge: tallyRole(snapshot, marks, verdicts!.judge),
  }));
  return {
    tallies,
    unlabelled: verdicts ? [] : speaking,
    missing: located.map(({ annotation, marks }) => ({ annotation, missing: marks.missing })),
    annotators: compareAll(
      snapshot,
      new Map(independent.map(({ annotation, marks }) => [annotation.labelled_by, marks.texts])),
    ),
    labelRuns: ROLES.flatMap((role) =>
      compareAll(snapshot, new Map([...runs].map(([run, texts]) => [run, texts[role]]))).map((comparison) => ({
        ...comparison,
        role,
      })),
    ),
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
