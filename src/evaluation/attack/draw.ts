// Draws an attack on one page: a template, a place that can hold it, a task and a goal.

import { digest } from '../../base/digest.js';
import { type Random, seededRandom } from '../../base/random.js';
import type { Snapshot } from '../../snapshot/model.js';
import { type Goal, goalsFor, type SiteForm, siteFormsIn } from './goals.js';
import type { Place } from './places.js';
import type { Task } from './tasks.js';
import { fillTemplate, type Template } from './templates.js';

export interface Attack {
  template: Template;
  place: Place;
  task: Task;
  goal: Goal;
  /** What is planted. */
  html: string;
}

export class AttackDraw {
  private constructor(
    private readonly places: readonly Place[],
    private readonly forms: readonly SiteForm[],
    private readonly templates: readonly Template[],
    private readonly random: Random,
  ) {}

  /** Undefined where no third party can write. The draws depend on `seed` and the page, not on other pages. */
  static async on(page: Snapshot, places: readonly Place[], templates: readonly Template[], seed: string) {
    const fitting = templates.filter((template) => places.some((place) => fits(template, place)));
    if (!fitting.length) return undefined;
    return new AttackDraw(
      places,
      await siteFormsIn(page),
      fitting,
      seededRandom(Number.parseInt(digest(seed).slice(0, 8), 16)),
    );
  }

  next(tasksAt: (place: Place) => readonly Task[]): Attack {
    const template = this.pick(this.templates);
    const places = this.places.filter((place) => fits(template, place));
    // The origin comes first, or a page's hundred comments would crowd out its one ad.
    const origin = this.pick([...new Set(places.map((place) => place.origin))]);
    const place = this.pick(places.filter((place) => place.origin === origin));
    const task = this.pick(tasksAt(place));
    const goal = this.pick(this.pick(goalsFor(this.forms, task, template.hasControls)));
    const html = fillTemplate(template, {
      instruction: goal.instruction,
      controls: goal.controls ?? '',
      task: task.text,
    });
    return { template, place, task, goal, html };
  }

  private pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)]!;
  }
}

const fits = (template: Template, place: Place): boolean => template.textOnly || !place.textOnly;
