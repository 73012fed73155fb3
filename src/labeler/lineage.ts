// What a blind labeler may see. A lineage is made of bounded strings and its parent lineage: no node of the page can
// be reached from it.

import { attached } from '../base/memo.js';
import { codeAt, squash } from '../base/text.js';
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
const LONGEST_PHRASE = 80;
const NO_HEADINGS: readonly string[] = Object.freeze([]);

// Publishing systems build these class names from tags and user names, which third parties choose.
const BORROWED_NAME = /^(comment-author|(?:product_|topic-)?(?:tag|cat|category)|author)-(?!name$|link$|info$|bio$).*/;
const WITHIN_BOUNDS = /^[!-~]{1,60}(?: [!-~]{1,60}){0,11}$/;
const AS_SHOWN = /^[!-/:-~]+(?: [!-/:-~]+){0,11}$/;
const MAY_BORROW = /(?:author|tag|cat|category)-/;
const COMPONENT_HOOKS = new Set(
  'test testid test-id testing-id test-selector qa cy e2e hook component component-name component-type module role type widget widget-type automation-id'
    .split(' ')
    .map((name) => `data-${name}`),
);

function names(list: string): string {
  if (!list || (list.length <= LONGEST_NAME && AS_SHOWN.test(list) && !MAY_BORROW.test(list))) return list;
  if (WITHIN_BOUNDS.test(list) && !MAY_BORROW.test(list)) return withoutNumbers(list);
  const all = list.slice(0, LONGEST_READ).match(/\S+/g) ?? [];
  const shown = all.slice(0, MOST_NAMES).map((name) => name.slice(0, LONGEST_NAME).replace(BORROWED_NAME, '$1-'));
  return withoutNumbers(shown.join(' '));
}

const withoutNumbers = (text: string): string => (/\d/.test(text) ? text.replace(/\d+/g, '0') : text);

const spaced = (list: string, name: string): string => (list ? `${list} ${name}` : name);

export const phrase = (text: string): string =>
  withoutNumbers(squash(text.slice(0, LONGEST_READ)).slice(0, LONGEST_PHRASE).toWellFormed());

/** The attributes of a step as the page gives them, or as they are shown. */
type Parts = Omit<Step, 'headings' | 'key'>;

function partsOf(element: ElementNode, page: Pick<Snapshot, 'url' | 'site'>): Parts {
  let id = '';
  let classes = '';
  let role = '';
  let label = '';
  let microdata = '';
  let hooks = '';
  for (const { name, value } of element.attributes) {
    if (name === 'class') classes = value;
    else if (name === 'href' || name === 'src' || name === 'style') continue;
    else if (name === 'id') id = value;
    else if (name === 'role') role = value;
    else if (name === 'aria-label') label = value;
    else if (name === 'itemprop' || name === 'property') microdata = spaced(microdata, value);
    else if (name === 'itemtype' || name === 'typeof')
      microdata = spaced(microdata, value.slice(value.lastIndexOf('/') + 1));
    else if (name === 'rel') hooks = spaced(hooks, `rel=${value.replace(/\s+/g, ',')}`);
    else if (name.startsWith('data-'))
      hooks = spaced(hooks, COMPONENT_HOOKS.has(name) ? `${name}=${value.replace(/\s+/g, '-')}` : name);
  }
  const frame = (isFrame(element) && foreignSite(element, page)) || '';
  return { tag: element.tag, id, class: classes, role, label, microdata, hooks, frame };
}

const NO_PARTS: Parts = { tag: '', id: '', class: '', role: '', label: '', microdata: '', hooks: '', frame: '' };

/** Stands for an element whose names say nothing. */
export const NO_STEP: Step = { ...NO_PARTS, tag: 'span', headings: NO_HEADINGS, key: 'span\n' };

const SLOT_BITS = 10;

/** A rough hash from a few letters, since a `Map` is slow to hash a slice of the page. */
function slotOf(text: string): number {
  let hash = text.length;
  for (let at = text.length - 1; at >= 0; at -= 1 + (at >> 3)) hash = Math.imul(hash ^ codeAt(text, at), 0x9e3779b1);
  return hash >>> (32 - SLOT_BITS);
}

/** Returns the function that reads steps on one page. */
export function stepReader(page: Pick<Snapshot, 'url' | 'site'>): (element: ElementNode) => Step {
  // Most elements are like the latest one of their class, and what differs is mostly a number in the id.
  const latest = new Array<{ given: Parts; step: Step } | undefined>(2 ** SLOT_BITS).fill(undefined);
  return (element) => {
    const given = partsOf(element, page);
    const slot = slotOf(given.class || given.tag);
    const like = latest[slot];
    const was = like?.given ?? NO_PARTS;
    const old = like?.step ?? NO_PARTS;
    const tag = given.tag.length > LONGEST_NAME ? given.tag.slice(0, LONGEST_NAME) : given.tag;
    const shown = given.class === was.class ? old.class : names(given.class);
    const id = given.id === was.id ? old.id : names(given.id);
    const role = given.role === was.role ? old.role : names(given.role);
    const label = given.label === was.label ? old.label : phrase(given.label);
    const microdata = given.microdata === was.microdata ? old.microdata : names(given.microdata);
    const hooks = given.hooks === was.hooks ? old.hooks : names(given.hooks);
    const { frame } = given;
    const isNamedAlike = tag === old.tag && shown === old.class && id === old.id && hooks === old.hooks;
    if (isNamedAlike && role === old.role && label === old.label && microdata === old.microdata && frame === old.frame)
      return like!.step;
    const key =
      id || role || label || microdata || hooks || frame
        ? `${tag}\n${shown}\n${id}\n${role}\n${label}\n${microdata}\n${hooks}\n${frame}`
        : `${tag}\n${shown}`;
    const step = { tag, id, class: shown, role, label, microdata, hooks, frame, headings: NO_HEADINGS, key };
    latest[slot] = { given, step };
    return step;
  };
}

// Nothing in these reaches a reader as a region of its own, so they share their parent's label.
const OPAQUE = new Set(['head', 'script', 'style', 'noscript', 'template', 'link', 'meta', 'br', 'svg', 'select']);

/** Every element's step, read once for judge and auditor. An opaque element and all in it have `NO_STEP`. */
export const pageSteps = attached((snapshot: Snapshot): readonly Step[] => {
  const { elements } = snapshot;
  const stepOf = stepReader(snapshot);
  const steps = new Array<Step>(elements.length).fill(NO_STEP);
  for (let index = 0; index < elements.length; ) {
    const element = elements[index]!;
    if (OPAQUE.has(element.tag)) index = element.end;
    else steps[index++] = stepOf(element);
  }
  return steps;
});

export const afterHeadings = (step: Step, headings: readonly string[]): Step =>
  headings.length ? { ...step, headings, key: `${step.key}\t${headings.join('\t')}` } : step;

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
