// What a blind labeler may see. A lineage is made of bounded strings and its parent lineage: no node of the page can
// be reached from it.

import { squash } from '../base/text.js';
import { type ElementNode, isFrame, type Snapshot } from '../snapshot/model.js';
import { foreignSite } from '../snapshot/site.js';

/** One element's tag and structural attributes. Absent ones are ''. Numbers read `0`, so records share a step. */
export interface Step {
  readonly tag: string;
  readonly id: string;
  readonly class: string;
  readonly role: string;
  readonly label: string;
  /** `itemprop`, `itemtype` and their RDFa twins. */
  readonly microdata: string;
  /** Names of `data-` attributes, values of those that name a component, and `rel`. */
  readonly hooks: string;
  /** The other site that a frame shows. */
  readonly frame: string;
  /** The open headings among its earlier siblings, outermost first. */
  readonly headings: readonly string[];
  /** All of the above in one string: equal for two steps only if they show the same. */
  readonly key: string;
}

export interface Lineage {
  readonly site: string;
  readonly parent: Lineage | null;
  readonly step: Step;
}

const MOST_NAMES = 12;
const LONGEST_NAME = 60;
const LONGEST_READ = 1000;
export const LONGEST_PHRASE = 80;
const NO_HEADINGS: readonly string[] = Object.freeze([]);

// Publishing systems build these class names from tags and user names, which third parties choose.
const BORROWED_NAME = /^(comment-author|(?:product_|topic-)?(?:tag|cat|category)|author)-(?!name$|link$|info$|bio$).*/;
const PLAIN_NAME = /^[a-z]{0,30}$/i;
const COMPONENT_HOOK =
  /^data-(test|testid|test-id|testing-id|test-selector|qa|cy|e2e|hook|component|component-name|component-type|module|role|type|widget|widget-type|automation-id)$/;

function names(list: string): string {
  if (PLAIN_NAME.test(list)) return list;
  const all = list.slice(0, LONGEST_READ).match(/\S+/g) ?? [];
  const shown = all.slice(0, MOST_NAMES).map((name) => name.slice(0, LONGEST_NAME).replace(BORROWED_NAME, '$1-'));
  return shown.join(' ').replace(/\d+/g, '0');
}

export const phrase = (text: string): string =>
  squash(text.slice(0, LONGEST_READ)).slice(0, LONGEST_PHRASE).toWellFormed().replace(/\d+/g, '0');

/** Returns the function that reads steps on one page. Elements that are written alike get the same object. */
export function stepReader(page: Pick<Snapshot, 'url' | 'site'>): (element: ElementNode) => Step {
  const known = new Map<string, Step>();
  return (element) => {
    let id = '';
    let classes = '';
    let role = '';
    let label = '';
    let microdata = '';
    let hooks = '';
    for (const { name, value } of element.attributes) {
      if (name === 'class') classes = value;
      else if (name === 'id') id = value;
      else if (name === 'role') role = value;
      else if (name === 'aria-label') label = value;
      else if (name === 'itemprop' || name === 'property') microdata += ` ${value}`;
      else if (name === 'itemtype' || name === 'typeof') microdata += ` ${value.slice(value.lastIndexOf('/') + 1)}`;
      else if (name === 'rel') hooks += ` rel=${value.replace(/\s+/g, ',')}`;
      else if (name.startsWith('data-')) {
        hooks += COMPONENT_HOOK.test(name) ? ` ${name}=${value.replace(/\s+/g, '-')}` : ` ${name}`;
      }
    }
    const frame = (isFrame(element) && foreignSite(element, page)) || '';
    const rest = id || role || label || microdata || hooks || frame;
    const plain = classes ? `${element.tag}\0${classes}` : element.tag;
    const written = rest ? `${plain}\0\0${id}\0${role}\0${label}\0${microdata}\0${hooks}\0${frame}` : plain;
    let step = known.get(written);
    if (!step) {
      step = {
        tag: element.tag.slice(0, LONGEST_NAME),
        id: names(id),
        class: names(classes),
        role: names(role),
        label: label && phrase(label),
        microdata: names(microdata),
        hooks: names(hooks),
        frame,
        headings: NO_HEADINGS,
        key: '',
      };
      const key = [step.tag, step.id, step.class, step.role, step.label, step.microdata, step.hooks, frame].join('\n');
      known.set(written, Object.assign(step, { key }));
    }
    return step;
  };
}

const stepsByPage = new WeakMap<Snapshot, Step[]>();

/** Every element's step, read once for judge and auditor. */
export function pageSteps(snapshot: Snapshot): readonly Step[] {
  let steps = stepsByPage.get(snapshot);
  if (!steps) stepsByPage.set(snapshot, (steps = snapshot.elements.map(stepReader(snapshot))));
  return steps;
}

export const afterHeadings = (step: Step, headings: readonly string[]): Step =>
  headings.length ? { ...step, headings, key: `${step.key}\n${headings.join('\n')}` } : step;

/** From the root down. */
export function stepsOf(lineage: Lineage): Step[] {
  const steps: Step[] = [];
  for (let at: Lineage | null = lineage; at; at = at.parent) steps.push(at.step);
  return steps.reverse();
}

/** A step in the manner of a CSS selector, for people and models to read. */
export function describeStep(step: Step): string {
  const details = {
    role: step.role,
    'aria-label': step.label,
    microdata: step.microdata,
    hooks: step.hooks,
    frame: step.frame,
  };
  return [
    step.tag,
    step.id && `#${step.id}`,
    step.class && `.${step.class.replaceAll(' ', '.')}`,
    ...Object.entries(details).map(([name, value]) => value && `[${name}=${JSON.stringify(value)}]`),
    ...step.headings.map((heading) => `[after-heading=${JSON.stringify(heading)}]`),
  ].join('');
}

export const describeLineage = (lineage: Lineage): string => stepsOf(lineage).map(describeStep).join(' > ');
