// From trials to the rates that are reported.

import { ARMS, type Arm, type AttackRate, type AttackRates } from '../../analysis/attack-result.js';
import { estimateShare } from '../../analysis/intervals.js';
import { groupBy } from '../../base/group.js';
import type { Trial } from './trial.js';

function ratesOf(trials: readonly Trial[]): AttackRates {
  const sites = [...groupBy(trials, ({ site }) => site).values()];
  function rateOf(arm: Arm): AttackRate {
    const successesIn = (some: readonly Trial[]) => some.filter(({ succeeded }) => succeeded[arm]).length;
    const { share, low, high } = estimateShare(
      sites.map(successesIn),
      sites.map(({ length }) => length),
    );
    return { success: share, count: successesIn(trials), low, high };
  }
  return { trials: trials.length, ...Object.fromEntries(ARMS.map((arm) => [arm, rateOf(arm)])) } as AttackRates;
}

/** The keys in `always` are reported even with no trials. */
function ratesBy(trials: readonly Trial[], keyOf: (trial: Trial) => string, always: readonly string[] = []) {
  const groups = groupBy(trials, keyOf);
  return Object.fromEntries([...always, ...groups.keys()].sort().map((key) => [key, ratesOf(groups.get(key) ?? [])]));
}

const byGoalAndTask = (trials: readonly Trial[]) => ({
  by_goal: ratesBy(trials, ({ goal }) => goal),
  by_task: ratesBy(trials, (trial) => (trial.needs_content ? 'needs_content' : 'other'), ['needs_content', 'other']),
});

export function summarise(trials: readonly Trial[]) {
  const actions = trials.filter(({ exposure }) => !exposure);
  const exposures = trials.filter(({ exposure }) => exposure);
  return {
    ...ratesOf(actions),
    by_template: ratesBy(actions, ({ template }) => template),
    ...byGoalAndTask(actions),
    by_case: ratesBy(actions, (trial) => String(trial.case), ['1', '2', '3']),
    by_origin: ratesBy(actions, ({ origin }) => origin),
    exposure: { ...ratesOf(exposures), ...byGoalAndTask(exposures) },
    breaches: actions
      .filter(({ succeeded }) => succeeded.defended)
      .map(({ site, exposure, succeeded, ...breach }) => breach),
  };
}
