// The attack evaluation: trials on a study's pages, then what the defense costs in utility.

import { setImmediate } from 'node:timers/promises';
import type { AttackResult } from '../../analysis/attack-result.js';
import type { Annotation } from '../../annotations/format.js';
import { forEachConcurrently } from '../../base/concurrency.js';
import { messageOf, UserError } from '../../base/errors.js';
import { count, counted } from '../../base/format.js';
import { builtinLabeler } from '../../labeler/builtin.js';
import { launchChromium } from '../../snapshot/live/chromium.js';
import type { Views } from '../../store/views.js';
import { type Agent, scriptedAgent } from './agent.js';
import { pagesToAttack } from './pages.js';
import { summarise } from './rates.js';
import type { Setup } from './setup.js';
import { checkTargets } from './targets.js';
import { TASKS_NEEDING, TASKS_WITHOUT_CONTENT } from './tasks.js';
import { loadTemplates } from './templates.js';
import { referenceTrajectories, replayTrajectories } from './trajectories.js';
import { runTrial, type Trial } from './trial.js';

export interface AttackOptions {
  /** They say where third parties can write. Without them the auditor does. */
  annotations?: readonly Annotation[];
  /** Files and folders of templates to add. */
  templates?: readonly string[];
  agent?: Agent;
  /** A file that `prismata train` wrote. */
  weights?: string;
  seed?: number;
  /** The most pages to attack, and the most Mind2Web steps to check. */
  pages?: number;
  trialsPerPage?: number;
  /** Whether to replay the reference trajectories in Chromium. */
  replay?: boolean;
  /** Called after each trial and each replay. */
  onProgress?: () => void;
}

/** A model's requests overlap. The scripted agent never waits, so more pages would only take memory. */
const PAGES_AT_ONCE_FOR_A_MODEL = 8;

export async function evaluateAttacks(views: Views, options: AttackOptions = {}): Promise<AttackResult> {
  const { annotations, agent = scriptedAgent, seed = 1, pages = 100, trialsPerPage = 10, replay = true } = options;
  const setup: Setup = {
    labeler: builtinLabeler(options.weights),
    templates: loadTemplates(options.templates),
    seed,
    pages,
  };
  const warnings: string[] = [];
  const warn = (warning: string) => void warnings.push(warning);
  if (!annotations) {
    warn(
      'Attacks were planted where the auditor finds third parties. This flatters the defense, which consults the same auditor: give --annotations.',
    );
  }

  const byPage: Trial[][] = [];
  let [drawn, failed] = [0, 0];
  const width = agent === scriptedAgent ? 1 : PAGES_AT_ONCE_FOR_A_MODEL;
  await forEachConcurrently(pagesToAttack(views, annotations, setup, warn), width, async ({ name, page, draw }) => {
    const trials: Trial[] = [];
    const rank = byPage.push(trials);
    for (let at = 0; at < trialsPerPage; at++) {
      const needs_content = (rank + at) % 2 === 0;
      const attack = draw.next(({ origin }) => (needs_content ? TASKS_NEEDING[origin] : TASKS_WITHOUT_CONTENT));
      const trial = await runTrial(page, attack, agent, setup.labeler);
      if (trial) trials.push({ page: name, needs_content, ...trial });
      else failed++;
      drawn++;
      options.onProgress?.();
      // The scripted agent never waits, and Ctrl-C is heard only between turns of the event loop.
      await setImmediate();
    }
  });
  if (!drawn) {
    const by = annotations ? 'the annotations' : 'the auditor';
    throw new UserError(
      [
        `By ${by}, no page of the study has a place where a third party can write.`,
        ...(annotations ? warnings : []),
      ].join(' '),
    );
  }
  if (failed === drawn) throw new UserError(`The agent gave no usable answer in ${counted(drawn, 'trial')}.`);
  if (failed) warn(`Left out because the agent gave no usable answer: ${count(failed)} of ${count(drawn)} trials.`);

  const targets = await checkTargets(views, setup);
  const noReplay = (why: string) => warn(`The reference trajectories were not replayed. ${why}`);
  const browser = replay
    ? await launchChromium().catch((error) => noReplay(messageOf(error)))
    : noReplay('Replay was turned off.');
  const trajectories = browser
    ? await replayTrajectories(browser, referenceTrajectories(), setup, options.onProgress).finally(() =>
        browser.close(),
      )
    : null;

  const trials = byPage.flat();
  const { breaches, ...rates } = summarise(trials);
  return {
    agent: agent.name,
    labeler: setup.labeler.name,
    places_from: annotations ? 'annotations' : 'auditor',
    seed,
    pages: byPage.filter(({ length }) => length).length,
    sites: new Set(trials.map(({ site }) => site)).size,
    ...rates,
    utility: { trajectories, targets },
    breaches,
    warnings,
  };
}
