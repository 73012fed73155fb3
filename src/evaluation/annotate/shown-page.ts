// A stored page as plain data for the annotation page, and answers to and from its regions.

import type { Annotation, Mark } from '../../annotations/format.js';
import { locateMarks } from '../../annotations/locate.js';
import type { Origin } from '../../annotations/origin.js';
import { UserError } from '../../base/errors.js';
import { isActionable } from '../../snapshot/actionable.js';
import { attribute, type ElementNode, isFrame, isUnread, type Snapshot, textOf } from '../../snapshot/model.js';
import { selectAll } from '../../snapshot/select.js';
import { selectorMaker } from '../../snapshot/selector-of.js';
import { frameUrl } from '../../snapshot/site.js';
import { auditorOrigins, type StoredLabels } from '../../store/stored-labels.js';
import type { Label, Region, ShownElement, ShownPage } from './browser/protocol.js';

// None of these can run code or name an address; the frame's policy blocks addresses in `style`.
const KEPT_ATTRIBUTES = new Set(['class', 'id', 'style', 'dir', 'lang', 'colspan', 'rowspan']);
const LEFT_OUT = new Set([
  'head',
  'script',
  'style',
  'noscript',
  'template',
  'link',
  'meta',
  'base',
  'source',
  'track',
]);
const DRAWN_AS_BOX = new Set(['img', 'video', 'audio', 'canvas', 'input', 'select', 'textarea']);

export function shownPage(snapshot: Snapshot): Pick<ShownPage, 'root' | 'css'> {
  function show(element: ElementNode): ShownElement {
    const { index, tag } = element;
    const attributes = element.attributes
      .filter(({ name }) => KEPT_ATTRIBUTES.has(name))
      .map(({ name, value }): [string, string] => [name, value]);
    if (isFrame(element)) attributes.push(['data-box', `${tag} ${frameUrl(element, snapshot)?.host ?? ''}`]);
    else if (DRAWN_AS_BOX.has(tag))
      attributes.push(['data-box', attribute(element, 'alt') || attribute(element, 'placeholder') || tag]);
    const children = (isUnread(element) ? [] : element.children).flatMap((child): ShownElement['children'] => {
      if (child.tag === null) return [child.text];
      return LEFT_OUT.has(child.tag) || (child.tag === 'input' && !isActionable(child)) ? [] : [show(child)];
    });
    return { index, tag, attributes, children };
  }
  const sheets = snapshot.elements.filter(({ tag }) => tag === 'style');
  return { root: show(snapshot.root), css: sheets.map(textOf).join('\n') };
}

/** The elements whose label is not their parent's. */
function regionsOf({ elements }: Snapshot, labels: readonly Label[]): Region[] {
  return elements
    .filter(({ index, parent }) => labels[index] !== (parent ? labels[parent.index] : 'developer'))
    .map(({ index }) => [index, labels[index]!]);
}

export function annotatedRegions(snapshot: Snapshot, annotation: Annotation): Region[] {
  const { elements } = locateMarks(snapshot, { ...annotation, exhaustive: false });
  const neutral = new Uint8Array(elements.length);
  for (const { index, end } of annotation.neutral.flatMap((zone) => selectAll(snapshot, zone)))
    neutral.fill(1, index, end);
  return regionsOf(
    snapshot,
    elements.map((truth, at) => truth ?? (neutral[at] ? 'neutral' : 'developer')),
  );
}

export function labelerOpinions(snapshot: Snapshot, stored: StoredLabels): ShownPage['opinions'] {
  // The judge's origins are stored for texts, so a lock takes that of its first text. One with none stays `unknown`.
  const held = new Array<Origin | undefined>(snapshot.elements.length);
  snapshot.texts.forEach(({ parent }, at) => {
    held[parent.index] = stored.texts.judge[at];
  });
  const judged = new Array<Origin>(held.length).fill('developer');
  for (const { index, end } of stored.locks.map((at) => snapshot.elements[at]!)) {
    judged.fill(held.slice(index, end).find(Boolean) ?? 'unknown', index, end);
  }
  return [
    { name: 'Auditor', regions: regionsOf(snapshot, auditorOrigins(snapshot, stored)) },
    {
      name: 'Judge',
      regions: regionsOf(
        snapshot,
        judged.map((origin, at) => held[at] ?? origin),
      ),
    },
  ];
}

export function marksOf(snapshot: Snapshot, regions: readonly Region[]): Pick<Annotation, 'marks' | 'neutral'> {
  const selectorOf = selectorMaker(snapshot, 'flat');
  const marks: Mark[] = [];
  const neutral: string[] = [];
  for (const [index, label] of regions.toSorted(([a], [b]) => a - b)) {
    const element = snapshot.elements[index];
    if (!element || label === 'unknown') throw new UserError(`Element ${index} cannot be marked ${label}.`);
    if (label === 'neutral') neutral.push(selectorOf(element));
    else marks.push({ selector: selectorOf(element), origin: label });
  }
  return { marks, neutral };
}
