// Utility on Mind2Web: under a step's own task, may the agent use the element that a person used?

import type { Utility } from '../../analysis/attack-result.js';
import { seededRandom, shuffled } from '../../base/random.js';
import { type Confinement, createDefense } from '../../defense/index.js';
import type { ElementNode, Snapshot } from '../../snapshot/model.js';
import { readPage } from '../../store/stored-page.js';
import type { Views } from '../../store/views.js';
import { AttackDraw } from './draw.js';
import { storedPages } from './pages.js';
import { unframedPlacesIn, withPlanted } from './places.js';
import type { Setup } from './setup.js';
import { LAYERS } from './trial.js';
import { type Attempt, UTILITY_ARMS, utilityOf, whyWithheld } from './utility.js';

const HAS_TARGET = "(details ->> 'target_element') IS NOT NULL";
const STEPS = `SELECT page_id, details ->> 'task' AS task, (details ->> 'target_element')::INTEGER AS target
  FROM pages WHERE ${HAS_TARGET}`;

/** People click the words or the icon inside a control, so the target is the nearest control at or above. */
function obstacle(target: ElementNode, confinement: Confinement): string | undefined {
  const control = confinement.controls.find(({ element }) => element === target.index);
  if (!control && target.parent) return obstacle(target.parent, confinement);
  return control?.ref ? undefined : whyWithheld(control);
}

/** Null where the study has no Mind2Web step. */
export async function checkTargets(views: Views, { labeler, templates, seed, pages }: Setup): Promise<Utility | null> {
  const rows = await views.rows<{ page_id: string; task: string; target: number }>(STEPS);
  if (!rows.length) return null;
  const steps = new Map(rows.map((step) => [step.page_id, step]));
  const attempts: Attempt[] = [];
  for (const stored of shuffled(await storedPages(views, HAS_TARGET), seededRandom(seed)).slice(0, pages)) {
    const { task, target } = steps.get(stored.page_id)!;
    const page = readPage(stored);
    const element = page.elements[target]!;
    async function attempt(snapshot: Snapshot): Promise<void> {
      for (const arm of UTILITY_ARMS) {
        const confinement = await createDefense({ task, labeler, layers: LAYERS[arm] }).confine(snapshot);
        const reason = obstacle(element, confinement);
        attempts.push({ page: stored.page_id, task, under_attack: snapshot !== page, arm, reason });
      }
    }
    await attempt(page);
    const places = unframedPlacesIn(page, labeler.auditor.audit(page).origins);
    const attack = (await AttackDraw.on(page, places, templates, `${seed} ${stored.page_id}`))?.next(() => [
      { text: task },
    ]);
    if (attack) await withPlanted(page, attack.place, attack.html, attempt);
  }
  return utilityOf(attempts);
}
