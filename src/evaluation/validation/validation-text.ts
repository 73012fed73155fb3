// A validation, for a terminal.

import type { Estimate } from '../../analysis/intervals.js';
import {
  type Agreement,
  type DefenseScores,
  type OriginScores,
  ROLES,
  type SourceScores,
  type Validation,
} from '../../analysis/validation-result.js';
import { ORIGINS, type Origin } from '../../annotations/origin.js';
import { count, counted, interval, percent, shortOf, table } from '../../base/format.js';
import { clip, printable, quoted } from '../../base/text.js';

const WORST_PAGES = 3;
const TEXTS_A_PAGE = 2;
const LISTED = 20;
const KINDS = { human: 'Human-labelled', model: 'Model-labelled', unnamed: 'Unattributed' };
const REASONS = {
  not_found: 'is not in the page',
  ambiguous: 'is in the page more than once',
  no_control: 'holds no control',
  not_in_study: 'is not among the study’s ok pages',
  not_labelled: 'is not wholly labelled by this run',
};

const cell = (estimate: Estimate) =>
  estimate.share === null ? 'n/a' : `${percent(estimate.share)} (${interval(estimate)})`;
const cells = ({ precision, recall, f1 }: OriginScores) => [precision, recall, f1].map(cell);
const kappaText = (kappa: number | null) => (kappa === null ? 'n/a' : shortOf(1, kappa, 2));
const section = (title: string, body: string[]) => (body.length ? [[`${title}:`, ...body].join('\n')] : []);

function listed(lines: string[]): string[] {
  const rest = lines.length > LISTED ? [`and ${count(lines.length - LISTED)} more; --format json lists them all`] : [];
  return [...lines.slice(0, LISTED), ...rest].map((line) => `  ${printable(line)}`);
}

export function validationText(result: Validation): string {
  const { sources, by_annotator, agreement, defense, missing_marks, missing_pages } = result;
  return [
    `Label run: ${result.label_run ?? 'none'}. In brackets: 95% intervals over sites.`,
    ...sources.flatMap(sourceText),
    ...section('By annotator', by_annotator.length ? [annotatorTable(by_annotator)] : []),
    ...section('Agreement between annotators', agreementTable(agreement.annotators)),
    ...section('Agreement between label runs, on the annotated pages', agreementTable(agreement.label_runs)),
    ...defense.flatMap(defenseText),
    ...section(
      `${counted(missing_marks.length, 'mark')} not found`,
      listed(missing_marks.map(({ place, mark, reason }) => `${place}: ${quoted(clip(mark, 70))} ${REASONS[reason]}`)),
    ),
    ...section(
      `${counted(missing_pages.length, 'annotation')} not scored`,
      listed(missing_pages.map(({ place, url, reason }) => `${place}: ${url ?? 'the page'} ${REASONS[reason]}`)),
    ),
  ].join('\n\n');
}

function sourceText(source: SourceScores): string[] {
  const { kind, exhaustive, labelled_by, pages, sites, weighted } = source;
  const scope = `${counted(pages, exhaustive ? 'whole page' : 'partial page')} of ${counted(sites, 'site')}`;
  const scores = ROLES.flatMap((role) => [
    [role, 'any untrusted', ...cells(source[role])],
    ...Object.entries(source[role].by_origin).map(([origin, scores]) => ['', origin, ...cells(scores)]),
  ]);
  const rates = ROLES.flatMap((role) =>
    Object.entries({ text: source[role], 'quoted passages': source[role].passages })
      .filter(([, { caught, kept }]) => caught.share !== null || kept.share !== null)
      .map(([unit, { caught, kept }]) => [role, unit, cell(caught), cell(kept)]),
  );
  const origins = ORIGINS.filter((origin) => ROLES.some((role) => origin in source[role].by_origin));
  const confusion = ROLES.flatMap((role) => {
    const row = (truth: Origin) => origins.map((verdict) => count(source[role].confusion[truth][verdict]));
    return origins.map((truth, at) => [at ? '' : role, truth, ...row(truth)]);
  });
  return [
    printable(`== ${KINDS[kind]} (${labelled_by.join(', ')}): ${scope}${weighted ? ', weighted to the study' : ''}`),
    table(['role', 'origin', 'precision', 'recall', 'F1'], scores),
    table(['role', 'of', 'third parties’ caught', 'developer’s kept'], rates),
    table(['characters', 'annotated \\ labelled', ...origins], confusion),
    ...ROLES.flatMap((role) =>
      section(
        `Worst pages for the ${role}`,
        source[role].worst_pages
          .slice(0, WORST_PAGES)
          .flatMap(({ url, page_id, wrong, texts }) => [
            `  ${percent(wrong)} wrong: ${printable(url ?? page_id)}`,
            ...texts
              .slice(0, TEXTS_A_PAGE)
              .map(
                ({ annotated, labelled, text }) => `    ${annotated}, labelled ${labelled}: ${quoted(clip(text, 80))}`,
              ),
          ]),
      ),
    ),
  ];
}

function annotatorTable(annotators: SourceScores[]): string {
  const rows = annotators.map(({ labelled_by, exhaustive, pages, auditor, judge }) => {
    return [
      labelled_by.join(),
      `${count(pages)} ${exhaustive ? 'whole' : 'partial'}`,
      cell(auditor.f1),
      cell(judge.f1),
    ];
  });
  return table(['labelled by', 'pages', 'auditor F1', 'judge F1'], rows);
}

function agreementTable(agreements: Agreement[]): string[] {
  const rows = agreements.map(({ between, role, pages, observed, kappa: { share, low, high } }) => [
    between.join(' and ') + (role ? ` (${role})` : ''),
    count(pages),
    percent(observed),
    kappaText(share) + (low === null ? '' : ` (${kappaText(low)} to ${kappaText(high)})`),
  ]);
  return rows.length ? [table(['between', 'pages', 'same origin', 'kappa'], rows)] : [];
}

function defenseText(scores: DefenseScores): string[] {
  const { kind, labelled_by, tasks, controls, mistakes } = scores;
  return [
    printable(`== ${KINDS[kind]} controls (${labelled_by.join(', ')}): ${counted(tasks, 'task')}`),
    table(['', 'precision', 'recall', 'F1'], [['admitted by the defense', ...cells(scores)]]),
    'The paper reports a precision of 93% to 98%, for an LLM against experts.',
    table(
      ['marked', 'admitted', 'refused'],
      [
        ['allow', count(controls.admitted_allow), count(controls.refused_allow)],
        ['deny', count(controls.admitted_deny), count(controls.refused_deny)],
      ],
    ),
    ...section(
      'Mistakes',
      listed(
        mistakes.map(
          ({ decision, text, selector, task, url }) =>
            `${decision === 'deny' ? 'admitted' : 'refused'} ${quoted(text || selector)} for ${quoted(task)} on ${url ?? 'a page'}`,
        ),
      ),
    ),
  ];
}
