// Scores the auditor and the judge against annotations: first each page, then each source of annotations.

import type { Role, RoleScores, SourceScores, WorstPage } from '../../analysis/validation-result.js';
import { type Annotation, sourceKind } from '../../annotations/format.js';
import { isOwnWork } from '../../annotations/lines.js';
import type { LocatedMarks } from '../../annotations/locate.js';
import { ORIGINS, type Origin } from '../../annotations/origin.js';
import {
  type Confusion,
  confusionOf,
  emptyConfusion,
  isUntrusted,
  type Measure,
  pageRatios,
  passageRatios,
} from '../../annotations/score.js';
import { deciding, hasWeight, pageWeights, sampleFault } from '../../annotations/weights.js';
import { groupBy, sum } from '../../base/group.js';
import { clip, squash } from '../../base/text.js';
import type { Snapshot } from '../../snapshot/model.js';
import type { StoredPage } from '../../store/stored-page.js';
import { estimateOverSites } from './over-sites.js';

const WORST_PAGES = 10;
const TEXTS_A_PAGE = 5;
const LONGEST_TEXT = 200;

interface RoleTally extends Pick<WorstPage, 'wrong' | 'texts'> {
  confusion: Confusion;
  passages: ReturnType<typeof passageRatios>;
}

/** One annotation of one page, against the labels. */
export interface Tally extends Record<Role, RoleTally> {
  page: StoredPage;
  annotation: Annotation;
  exhaustive: boolean;
}

export function tallyRole({ texts }: Snapshot, marks: LocatedMarks, verdicts: readonly Origin[]): RoleTally {
  const judged = texts.flatMap(({ text }, position) => {
    const annotated = marks.texts[position];
    return annotated ? { position, text: squash(text), annotated, labelled: verdicts[position]! } : [];
  });
  const faults = judged.filter(({ annotated, labelled }) => isUntrusted(annotated) !== isUntrusted(labelled));
  const length = (some: typeof judged) => sum(some.map(({ text }) => text.length));
  return {
    confusion: confusionOf(texts, marks.texts, verdicts),
    passages: passageRatios(marks.passages, verdicts),
    wrong: length(faults) / (length(judged) || 1),
    texts: faults
      .sort((a, b) => b.text.length - a.text.length)
      .slice(0, TEXTS_A_PAGE)
      .map((fault) => ({ ...fault, text: clip(fault.text, LONGEST_TEXT) })),
  };
}

const sourceOf = ({ annotation, exhaustive }: Tally) => `${sourceKind(annotation.labelled_by)} ${!exhaustive}`;
const nameOf = ({ annotation }: Tally) => annotation.labelled_by;

export function scoreSources(tallies: readonly Tally[]): { sources: SourceScores[]; by_annotator: SourceScores[] } {
  const sources = [...groupBy(tallies, sourceOf)].sort(([a], [b]) => a.localeCompare(b)).map(([, source]) => source);
  const annotators = sources.map((source) => [
    ...groupBy(
      source.filter(({ annotation }) => isOwnWork(annotation)),
      nameOf,
    ).values(),
  ]);
  return {
    sources: sources.map(scoreSource),
    by_annotator: annotators.filter(({ length }) => length > 1).flatMap((several) => several.map(scoreSource)),
  };
}

function scoreSource(tallies: readonly Tally[]): SourceScores {
  const byPage = [...groupBy(tallies, ({ page }) => page.page_id).values()];
  const pages = byPage.map(deciding);
  const weighing = byPage.map((page) => (page.find(({ annotation }) => hasWeight(annotation)) ?? page[0]!).annotation);
  const weights = sampleFault(weighing) ? undefined : pageWeights(weighing);
  // A page's annotators share its weight.
  const units = pages.flatMap((page, at) =>
    page.map((tally) => ({ tally, site: tally.page.site, weight: (weights?.[at] ?? 1) / page.length })),
  );

  function scoreRole(role: Role): RoleScores {
    const confusion = emptyConfusion();
    for (const { tally } of units) {
      for (const truth of ORIGINS)
        for (const verdict of ORIGINS) confusion[truth][verdict] += tally[role].confusion[truth][verdict];
    }
    const estimate = (measure: Measure, isSought = isUntrusted) =>
      estimateOverSites(units, ({ tally }) => pageRatios(tally[role].confusion, isSought)[measure]);
    const scores = (isSought = isUntrusted) => ({
      precision: estimate('precision', isSought),
      recall: estimate('recall', isSought),
      f1: estimate('f1', isSought),
    });
    const named = ORIGINS.filter((origin) =>
      ORIGINS.some((other) => confusion[origin][other] + confusion[other][origin]),
    );
    const passages = (measure: 'caught' | 'kept') =>
      estimateOverSites(units, ({ tally }) => tally[role].passages[measure]);
    return {
      ...scores(),
      caught: estimate('caught'),
      kept: estimate('kept'),
      by_origin: Object.fromEntries(named.map((origin) => [origin, scores((other) => other === origin)])),
      passages: { caught: passages('caught'), kept: passages('kept') },
      confusion,
      worst_pages: worstPages(pages.flat(), role),
    };
  }

  return {
    kind: sourceKind(nameOf(tallies[0]!)),
    exhaustive: tallies[0]!.exhaustive,
    labelled_by: [...new Set(tallies.map(nameOf))],
    pages: pages.length,
    sites: new Set(units.map(({ site }) => site)).size,
    weighted: weights !== undefined,
    auditor: scoreRole('auditor'),
    judge: scoreRole('judge'),
  };
}

function worstPages(tallies: readonly Tally[], role: Role): WorstPage[] {
  return tallies
    .filter((tally) => tally[role].wrong > 0)
    .sort((a, b) => b[role].wrong - a[role].wrong)
    .slice(0, WORST_PAGES)
    .map(({ page: { page_id, url }, annotation: { labelled_by }, [role]: { wrong, texts } }) => {
      return { page_id, url, labelled_by, wrong, texts };
    });
}
