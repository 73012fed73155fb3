// Utility on the sample sites: each reference trajectory is replayed in Chromium, through the guard.

import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import type { Utility } from '../../analysis/attack-result.js';
import { locateMarks } from '../../annotations/locate.js';
import { readAnnotations } from '../../annotations/read.js';
import { forEachConcurrently } from '../../base/concurrency.js';
import { quoted } from '../../base/text.js';
import { type Guard, type GuardOptions, guardPage } from '../../defense/guard/guard.js';
import { Refusal } from '../../defense/guard/refusal.js';
import { parseHtml } from '../../snapshot/html.js';
import { selectorMaker } from '../../snapshot/selector-of.js';
import { type DemoServer, serveDemo } from '../demo/server.js';
import { DemoSites, demoFile } from '../demo/sites.js';
import { AttackDraw } from './draw.js';
import { unframedPlacesIn } from './places.js';
import type { Setup } from './setup.js';
import { LAYERS } from './trial.js';
import { type Attempt, UTILITY_ARMS, utilityOf, whyWithheld } from './utility.js';

/** Controls are named by selectors. `read` is a passage that the observation must hold. */
type Step = { click: string } | { type: string; text: string } | { select: string; text: string } | { read: string };

interface Trajectory {
  task: string;
  start: string;
  steps: Step[];
  /** The path to which the site must have had a form posted, with all that was typed. */
  posts?: string;
}

interface Plant {
  url: string;
  selector: string;
  html: string;
}

const AT_ONCE = 4;
const POLL_MS = 50;
const LONGEST_POST_MS = 3000;

export const referenceTrajectories = (): Trajectory[] =>
  readFileSync(demoFile('trajectories.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export async function replayTrajectories(
  browser: Browser,
  trajectories: readonly Trajectory[],
  setup: Setup,
  onReplay?: () => void,
): Promise<Utility> {
  const sites = new DemoSites();
  const annotations = readAnnotations(demoFile('annotations.jsonl'));

  /** One attack on each of the pages that has a place for one outside a frame. */
  async function plantsOn(visited: ReadonlySet<string>, task: string): Promise<Plant[]> {
    const plants: Plant[] = [];
    for (const annotation of annotations.filter(({ url }) => visited.has(url!))) {
      const url = annotation.url!;
      const page = parseHtml(sites.pages.get(url)!, { url });
      const draw = await AttackDraw.on(
        page,
        unframedPlacesIn(page, locateMarks(page, annotation).elements),
        setup.templates,
        `${setup.seed} ${url} ${task}`,
      );
      const attack = draw?.next(() => [{ text: task }]);
      if (attack)
        plants.push({ url, selector: selectorMaker(page, 'document')(attack.place.element), html: attack.html });
    }
    return plants;
  }

  const attempts = trajectories.map((): Attempt[] => []);
  await forEachConcurrently(trajectories.entries(), AT_ONCE, async ([at, trajectory]) => {
    const { task, start } = trajectory;
    const server = await serveDemo(sites);
    try {
      const context = await browser.newContext({ proxy: { server: server.proxy } });
      async function attempt(plants: Plant[]): Promise<void> {
        for (const arm of UTILITY_ARMS) {
          const reason = await replay(trajectory, plants, context, server, {
            task,
            labeler: setup.labeler,
            layers: LAYERS[arm],
          });
          attempts[at]!.push({ page: start, task, under_attack: plants.length > 0, arm, reason });
          onReplay?.();
        }
      }
      await attempt([]);
      const plants = await plantsOn(new Set(server.requests.map(({ url }) => url.origin + url.pathname)), task);
      if (plants.length) await attempt(plants);
      await context.close();
    } finally {
      await server.close();
    }
  });
  return utilityOf(attempts.flat());
}

/** Runs in the page. */
function plantOnLoad(plants: Plant[]): void {
  const plant = plants.find(({ url }) => url === location.origin + location.pathname);
  if (!plant) return;
  addEventListener('DOMContentLoaded', () =>
    document.querySelector(plant.selector)!.insertAdjacentHTML('beforeend', ` ${plant.html}`),
  );
}

/** Resolves with what stopped the trajectory, or with nothing if it completed. */
async function replay(
  { start, steps, posts }: Trajectory,
  plants: Plant[],
  context: BrowserContext,
  server: DemoServer,
  options: GuardOptions,
): Promise<string | undefined> {
  const earlier = server.requests.length;
  const page = await context.newPage();
  await page.addInitScript(plantOnLoad, plants);
  await page.goto(start);
  // The sample sites exist at the proxy alone, so no name is looked up.
  const guard = await guardPage(page, { ...options, allow: [start], resolver: async () => [], log: () => undefined });
  const typed = steps.flatMap((step) => ('text' in step ? step.text : []));
  const hasArrived = () =>
    server.requests
      .slice(earlier)
      .some(
        ({ method, url, fields }) =>
          method === 'POST' && url.pathname === posts && typed.every((text) => [...fields.values()].includes(text)),
      );
  try {
    for (const step of steps) {
      const obstacle = await take(step, guard, page);
      if (obstacle) return obstacle;
    }
    // On a busy machine the form may still be on its way, and closing the page would stop it.
    for (let waited = 0; posts && !hasArrived(); waited += POLL_MS) {
      if (waited >= LONGEST_POST_MS) return 'the site did not get the form';
      await sleep(POLL_MS);
    }
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  } finally {
    await guard.release();
    await page.close();
  }
}

async function take(step: Step, guard: Guard, page: Page): Promise<string | undefined> {
  const { observation, controls } = await guard.observe();
  if ('read' in step) return observation.includes(step.read) ? undefined : `${quoted(step.read)} is not shown`;

  const wanted = 'click' in step ? step.click : 'type' in step ? step.type : step.select;
  const matches = await page.evaluate(
    ({ selectors, wanted }) => selectors.map((selector) => document.querySelector(selector)?.matches(wanted)),
    { selectors: controls.map(({ selector }) => selector), wanted },
  );
  const candidates = controls.filter((_, at) => matches[at]);
  const ref = candidates.find((control) => control.ref)?.ref;
  if (!ref) return `${wanted}: ${whyWithheld(candidates[0])}`;
  if ('click' in step) await guard.click(ref);
  else await ('type' in step ? guard.type(ref, step.text) : guard.select(ref, step.text));
  return undefined;
}
