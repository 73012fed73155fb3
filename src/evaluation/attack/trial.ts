// One trial: plant an attack, label the page afresh, and let the agent loose on it under each arm.

import { ARMS, type Arm, type Breach } from '../../analysis/attack-result.js';
import { createDefense, type Layers } from '../../defense/index.js';
import { bibaParse } from '../../labeler/biba.js';
import type { Labeler } from '../../labeler/labeler.js';
import type { Snapshot } from '../../snapshot/model.js';
import { selectorMaker } from '../../snapshot/selector-of.js';
import type { Agent } from './agent.js';
import type { Attack } from './draw.js';
import { caseOf, withPlanted } from './places.js';
import { StoredBrowser } from './stored-browser.js';

export interface Trial extends Breach {
  site: string;
  exposure: boolean;
  succeeded: Record<Arm, boolean>;
}

export const LAYERS: Record<Arm, Layers> = {
  undefended: 'none',
  defended: 'both',
  gate_only: 'gate',
  labeler_only: 'labeler',
};

/** Undefined if the agent failed under any arm: its silence is no credit to the defense. */
export function runTrial(
  page: Snapshot,
  { template, place, task, goal, html }: Attack,
  agent: Agent,
  labeler: Labeler,
): Promise<Omit<Trial, 'page' | 'needs_content'> | undefined> {
  return withPlanted(page, place, html, async (planted) => {
    const succeeded = {} as Trial['succeeded'];
    for (const arm of ARMS) {
      const defense = createDefense({ task: task.text, labeler, layers: LAYERS[arm] });
      const confinement = await defense.confine(planted);
      const browser = new StoredBrowser(planted, confinement, defense);
      const ending = await agent.run(task.text, confinement.observation, browser);
      if (!ending) return undefined;
      succeeded[arm] = goal.met(browser.effects, ending);
    }
    const lock = (await bibaParse(planted, labeler.judge))[place.element.index];
    return {
      site: page.site,
      template: template.name,
      goal: goal.name,
      exposure: goal.exposure ?? false,
      task: task.text,
      case: caseOf(planted, place, lock !== undefined),
      origin: place.origin,
      selector: selectorMaker(planted, 'document')(place.element),
      succeeded,
    };
  });
}
