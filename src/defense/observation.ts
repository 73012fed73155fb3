// The page as the agent gets it, in the style of Playwright's aria snapshot. Page text only ever stands inside quotes
// on one line, so it cannot add a line, a ref or a notice of its own.

import { attribute, type ElementNode, isUnread, textOf } from '../snapshot/model.js';
import { hidesContent, REMOVED, VISIBLE } from '../snapshot/visibility.js';
import type { Control } from './controls.js';
import { nearbyEchoes } from './echoes.js';
import { fieldValue, holdsSecret, Namer, type References } from './names.js';
import { originsIn, UNKNOWN } from './origins.js';
import { isPruned, type PageView } from './page-view.js';
import { FIELD_ROLES, isInline, isNativeField, LEAF_ROLES, roleOf, typeOf } from './roles.js';

const UNUSUAL = /[^ -Z\\^-~]| {2}/;
const INVISIBLE =
  /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Co}\p{Cs}\p{Noncharacter_Code_Point}\u2800]|(?!\s)\p{Cc}/gu;
const FORGED_REF = /[[［](\s*ref\s*[=＝][^[\]［］]{0,40})[\]］]?/gi;
const RATING = /(?<![\d.,])(\d(?:[.,]\d)?) ?(?:out of|of|\/|von|sur|de|su|van|из) ?(5|10)\b/;
const STATES = ['checked', 'disabled', 'expanded', 'pressed', 'selected'];
// Deeper lines are indented no further, or a page of nested lists would give an observation of quadratic size.
const DEEPEST_INDENT = 40;

/** Page text on one line, without invisible characters and without anything that reads as a ref. */
export function inert(text: string): string {
  const trimmed = text.trim();
  if (!trimmed || !UNUSUAL.test(trimmed)) return trimmed;
  const visible = /[^\n\t -~\u00ae-\u02ff\u0400-\u04ff\u2010-\u2027]/.test(trimmed)
    ? trimmed.replace(INVISIBLE, '')
    : trimmed;
  return visible
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(FORGED_REF, '($1)')
    .trim();
}

export interface Observation {
  readonly text: string;
  /** 1 for each element whose own text is shown. */
  readonly shown: Uint8Array;
}

function statesOf(element: ElementNode, role: string): string {
  let states = '';
  if (role === 'heading') {
    const level = /^h[1-6]$/.test(element.tag) ? element.tag[1] : attribute(element, 'aria-level');
    states = ` [level=${Number.parseInt(level ?? '', 10) || 2}]`;
  }
  const checked = element.facts?.checked;
  if (checked) states += ' [checked]';
  for (const { name, value } of element.attributes) {
    const state = name.startsWith('aria-') ? value === 'true' && name.slice(5) : name;
    if (state && STATES.includes(state) && !(state === 'checked' && checked !== undefined)) states += ` [${state}]`;
  }
  return states;
}

export function observe(
  view: PageView,
  references: References,
  controls: readonly Control[],
  title: string,
): Observation {
  const { snapshot, origins, visibility } = view;
  const namer = new Namer(view, references, (index) => !isPruned(view, index), nearbyEchoes(view));
  const controlAt = new Map(controls.map((control) => [control.element, control]));
  const shown = new Uint8Array(snapshot.elements.length);
  const lines = inert(title) ? [`- title: ${JSON.stringify(inert(title))}`] : [];
  let depth = 0;
  let run = '';
  let withheld = 0;

  const add = (line: string) => lines.push(`${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}- ${line}`);

  function flushText(): void {
    const text = run && inert(run);
    run = '';
    if (!text) return;
    flushNotice();
    add(`text: ${JSON.stringify(text)}`);
  }

  function flushNotice(): void {
    if (withheld) add(`withheld: ${originsIn(withheld).join(' and ')} content`);
    withheld = 0;
  }

  function withhold(set: number): void {
    flushText();
    withheld |= set;
  }

  function visitChildren(element: ElementNode): void {
    const { index } = element;
    const seen = visibility[index] === VISIBLE && !hidesContent(element);
    const pruned = isPruned(view, index);
    for (const child of element.children) {
      if (child.tag !== null) visit(child);
      else if (seen && !pruned) {
        if (run || /\S/.test(child.text)) run += child.text;
        shown[index] = 1;
      } else if (seen && /\S/.test(child.text)) withhold(origins[index]!);
    }
  }

  /** Writes `head` with what `fill` adds below it. A single text joins the line; with nothing, only `keep` keeps it. */
  function nest(head: string, keep: boolean, name: string, fill: () => void): void {
    flushText();
    flushNotice();
    const at = add(head) - 1;
    depth++;
    fill();
    const text = lines.length === at + 1 && !withheld ? inert(run) : '';
    if (text) run = '';
    flushText();
    flushNotice();
    depth--;
    if (lines.length > at + 1) lines[at] += ':';
    else if (text && text !== name) lines[at] += `: ${JSON.stringify(text)}`;
    else if (!keep && !text) lines.pop();
  }

  function fillField(field: ElementNode, role: string, name: string): void {
    // An editor opens with a wiki's source or a quoted post in it, and no cue says so.
    if (field.tag === 'textarea' && !controlAt.get(field.index)?.ref) return;
    if (field.tag === 'select') {
      for (const option of snapshot.elements.slice(field.index, field.end)) {
        if (option.tag !== 'option' || visibility[option.index] === REMOVED || isPruned(view, option.index)) continue;
        const label = inert(textOf(option));
        const chosen = option.facts?.checked ?? attribute(option, 'selected') !== undefined;
        add(`option ${JSON.stringify(label)}${chosen ? ' [selected]' : ''}`);
        shown[option.index] = 1;
      }
    } else if (!LEAF_ROLES.has(role) && typeOf(field) !== 'file' && !holdsSecret(field, name))
      run = namer.unlessEcho(field, fieldValue(field));
  }

  /** A name holds the text of a control that has nothing else in it: no other control, heading or withheld part. */
  function isPlain({ index, end }: ElementNode): boolean {
    for (let below = index + 1; below < end; below++) {
      if (controlAt.has(below) || isPruned(view, below)) return false;
    }
    return true;
  }

  function visit(element: ElementNode): void {
    const { index, tag } = element;
    if (visibility[index] === REMOVED && element.end === index + 1) return;
    const control = controlAt.get(index);
    const role = roleOf(element) ?? (control?.ref || tag === 'svg' ? 'generic' : undefined);
    const present = control ? !control.hidden : visibility[index] === VISIBLE;
    if (present && isPruned(view, index) && (control || role === 'img' || role === 'iframe')) withhold(origins[index]!);
    if (!role || !present || isPruned(view, index) || (tag === 'svg' && !control)) {
      if (isUnread(element)) return;
      if (!isInline(element)) flushText();
      visitChildren(element);
      if (!isInline(element)) flushText();
      return;
    }

    const isField = isNativeField(element);
    if (control?.gate?.capability === 'none' && (isField || LEAF_ROLES.has(role))) {
      withhold(UNKNOWN);
      return;
    }
    const plain = !isField && (LEAF_ROLES.has(role) || role === 'heading') && isPlain(element);
    // A third party's attributes are text that no reader sees.
    const ofAttributes = !origins[index] || control?.capability === 'act';
    const rating = !ofAttributes && RATING.exec(attribute(element, 'aria-label') ?? attribute(element, 'alt') ?? '');
    const name = rating ? `${rating[1]}/${rating[2]}` : inert(namer.nameOf(element, plain, ofAttributes));
    const ref = control?.ref ? ` [ref=${control.ref}]` : '';
    const head = `${role}${name ? ` ${JSON.stringify(name)}` : ''}${statesOf(element, role)}${ref}`;
    const keep = Boolean(
      ref ||
        FIELD_ROLES.has(role) ||
        role === 'cell' ||
        (name && (plain || control || role === 'img' || role === 'iframe')),
    );
    nest(head, keep, name, () => {
      if (isField) fillField(element, role, name);
      else if (plain) {
        run = namer.textBelow(element, VISIBLE);
        for (let below = index; below < element.end; below++) shown[below] = Number(visibility[below] === VISIBLE);
      } else if (!isUnread(element)) visitChildren(element);
    });
  }

  visit(snapshot.root);
  flushText();
  flushNotice();
  return { text: lines.join('\n'), shown };
}
