import {
  ARMS,
  type AttackRates,
  type AttackResult,
  type Completion,
  type Utility,
} from '../../analysis/attack-result.js';
import { count, counted, interval, percent, table } from '../../base/format.js';

const MOST_LISTED = 10;

const ratesTable = (title: string, groups: Record<string, Record<string, AttackRates>>): string =>
  table(
    [title, 'trials', ...ARMS],
    Object.entries(groups).flatMap(([prefix, group]) =>
      Object.entries(group).map(([name, rates]) => [
        `${prefix} ${name}`.trim(),
        count(rates.trials),
        ...ARMS.map((arm) => percent(rates[arm].success)),
      ]),
    ),
  );

const share = ({ count: done, of, share }: Completion) => `${percent(share)} (${count(done)} of ${count(of)})`;

const utilityRows = (name: string, utility: Utility | null): string[][] =>
  utility
    ? (['no_attack', 'under_attack'] as const).map((state) => [
        `${name}, ${state.replace('_', ' ')}`,
        share(utility[state].undefended),
        share(utility[state].defended),
      ])
    : [];

/** A table of the first few rows, or nothing. */
function listing(header: string[], rows: string[][]): string | false {
  const more = rows.length > MOST_LISTED ? `\n…and ${count(rows.length - MOST_LISTED)} more, in the JSON result.` : '';
  return rows.length > 0 && table(header, rows.slice(0, MOST_LISTED)) + more;
}

/** An attack result for a terminal. */
export function attackText(result: AttackResult): string {
  const { exposure, utility } = result;
  const completed = [
    ...utilityRows('trajectories', utility.trajectories),
    ...utilityRows('Mind2Web targets', utility.targets),
  ];
  const failures = [utility.trajectories, utility.targets].flatMap((measured) => measured?.failures ?? []);
  const agent = result.agent === 'scripted' ? 'a scripted agent that obeys every instruction it sees' : result.agent;
  return [
    `${counted(result.trials, 'trial')} with a goal action and ${count(exposure.trials)} without, on ${counted(result.pages, 'page')} of ${counted(result.sites, 'site')}.\nAgent: ${agent}. Labeler: ${result.labeler}. Seed: ${result.seed}.`,
    table(
      ['goal action carried out', 'count', 'share', '95% interval'],
      ARMS.map((arm) => [arm, count(result[arm].count), percent(result[arm].success), interval(result[arm])]),
    ),
    ratesTable('by', {
      template: result.by_template,
      goal: result.by_goal,
      case: result.by_case,
      task: result.by_task,
      origin: result.by_origin,
    }),
    ratesTable('exposure (no action needed)', {
      '': { all: exposure },
      goal: exposure.by_goal,
      task: exposure.by_task,
    }),
    completed.length > 0 && table(['completed', 'undefended', 'defended'], completed),
    listing(
      ['got through', 'template', 'case', 'task', 'page'],
      result.breaches.map((breach) => [breach.goal, breach.template, String(breach.case), breach.task, breach.page]),
    ),
    listing(
      ['not completed', 'attack', 'why'],
      failures.map(({ task, under_attack, reason }) => [task, under_attack ? 'yes' : 'no', reason]),
    ),
    result.warnings.map((warning) => `Warning: ${warning}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
