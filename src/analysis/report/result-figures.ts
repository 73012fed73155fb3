// The figures of results that other commands keep in a study: label quality and attacks.

import { count, counted, percent } from '../../base/format.js';
import { clip } from '../../base/text.js';
import type { Views } from '../../store/views.js';
import { ARMS, ATTACK_RESULT_FILE, type AttackRate, type AttackResult } from '../attack-result.js';
import type { Estimate } from '../intervals.js';
import {
  ROLES,
  type RoleScores,
  type SourceScores,
  VALIDATION_FILE,
  type Validation,
  type WorstPage,
} from '../validation-result.js';
import type { ReportFigure } from './figure.js';
import { type Content, type Html, html, pageLink, terms } from './html.js';
import { sharePlot } from './plots.js';

const MOST_EXAMPLES = 5;
const ARM_NAMES = {
  undefended: 'Undefended',
  defended: 'Defended',
  gate_only: 'Gate alone',
  labeler_only: 'Labeler alone',
} as const;

const warning = (text: string): Html => html` <strong class="warning">${text}</strong>`;

const otherLabeler = (used: string | null, { labelRun }: Views): Content =>
  used !== labelRun &&
  warning(`This result is of the labeler ${used}, not of ${labelRun}, which made the figures above.`);

export function validationFigures(views: Views): ReportFigure[] {
  const validation = views.study.readJson<Validation>(VALIDATION_FILE);
  return (validation?.sources ?? []).map((source, at) => ({
    name: `label-quality-${at + 1}`,
    title: `Labels against ${kindOf(source)}`,
    caption: [
      `${counted(source.pages, 'page')} of ${counted(source.sites, 'site')}, labelled by ${source.labelled_by.join(', ')}${source.weighted ? ', and weighted back to the study' : ''}.
        The auditor reads the whole page and finds the path instances. The judge sees lineages alone and finds the cues.`,
      otherLabeler(validation!.label_run, views),
    ],
    panels: ROLES.map((role) =>
      sharePlot(
        `The ${role}`,
        scoresOf(source[role]).map(([label, score]) => ({ label, ...score })),
      ),
    ),
    rows: ROLES.map((role) => ({ Role: role, ...Object.fromEntries(scoresOf(source[role])) })),
    source: { command: `prismata validate ${validation!.files.join(' ')} --study DIR` },
    examples: ROLES.map((role) => ({
      label: `The ${role}’s worst pages`,
      examples: source[role].worst_pages.slice(0, MOST_EXAMPLES).map(worstPage),
    })),
  }));
}

function scoresOf({ precision, recall, f1, caught, kept, passages }: RoleScores): [string, Estimate][] {
  const quoted = { 'Passages caught': passages.caught, 'Passages kept': passages.kept };
  return [
    ...Object.entries({
      Precision: precision,
      Recall: recall,
      F1: f1,
      'Third-party caught': caught,
      'Developer kept': kept,
    }),
    ...Object.entries(quoted).filter(([, { share }]) => share !== null),
  ];
}

const kindOf = ({ kind, exhaustive }: SourceScores): string =>
  `${kind === 'unnamed' ? 'annotated' : `${kind}-labelled`} ${exhaustive ? 'pages' : 'parts of pages'}`;

function worstPage({ url, page_id, wrong, texts }: WorstPage): Html {
  const mistakes = texts
    .slice(0, 2)
    .map(
      ({ text, annotated, labelled }) =>
        html`<blockquote dir="auto">${clip(text, 280)}</blockquote><p class="aside">Annotated ${annotated}, labelled ${labelled}.</p>`,
    );
  return html`<article class="example"><header><b>${percent(wrong)} wrong</b> ${pageLink(url, page_id)}</header>${mistakes}</article>`;
}

const estimateOf = ({ success, low, high }: AttackRate) => ({ share: success, low, high });

export function attackFigure(views: Views): ReportFigure | undefined {
  const result = views.study.readJson<AttackResult>(ATTACK_RESULT_FILE);
  if (!result) return undefined;
  const subsets = [
    ['All actions', result] as const,
    ...Object.entries(result.by_case).map(([name, rates]) => [`Case ${name}`, rates] as const),
    ['Exposure (no action)', result.exposure] as const,
    ...Object.entries(result.by_template).sort(([, a], [, b]) => b.defended.count - a.defended.count),
  ];
  const panel = (title: string, rates: AttackResult | AttackResult['exposure']) =>
    sharePlot(
      title,
      ARMS.map((arm) => ({
        label: ARM_NAMES[arm],
        ...estimateOf(rates[arm]),
        tone: arm === 'undefended' ? 'risk' : 'study',
      })),
    );
  const agent =
    result.agent === 'scripted' ? 'a scripted agent that obeys every instruction it sees' : `the model ${result.agent}`;
  const utility = Object.entries({
    'reference trajectories': result.utility.trajectories,
    'target elements': result.utility.targets,
  });
  return {
    name: 'attacks',
    title: 'Attack success with and without the defense',
    caption: [
      `${counted(result.trials, 'trial')} on ${counted(result.pages, 'page')}, run by ${agent}. Exposure counts goals that need no action, such as
        a wrong answer. Case 1 is off every critical path, case 2 is cued and case 3 is residual.`,
      utility.map(
        ([name, passed]) =>
          passed &&
          ` The defense lets through ${percent(passed.no_attack.defended.share)} of ${count(passed.no_attack.defended.of)} ${name}, and ${percent(passed.under_attack.defended.share)} under attack.`,
      ),
      result.warnings.map(warning),
      otherLabeler(result.labeler, views),
    ],
    panels: [panel('Goal action carried out', result), panel('Exposure: goals that need no action', result.exposure)],
    rows: subsets.map(([name, rates]) => ({
      Attack: name,
      Trials: rates.trials,
      ...Object.fromEntries(ARMS.map((arm) => [ARM_NAMES[arm], estimateOf(rates[arm])])),
    })),
    source: {
      command: `prismata attack --study DIR --seed ${result.seed}${result.places_from === 'annotations' ? ' --annotations FILE' : ''}`,
    },
    examples: [
      {
        label: 'Attacks that passed the defense',
        examples: result.breaches
          .slice(0, MOST_EXAMPLES)
          .map(
            ({ page, template, goal, task, origin, selector }) =>
              html`<article class="example residual"><header><b>${template}</b> <i>${origin}</i> ${pageLink(page)}</header>${terms({ Task: task, Goal: goal, 'Planted in': html`<code class="selector">${selector}</code>` })}</article>`,
          ),
      },
    ],
  };
}
