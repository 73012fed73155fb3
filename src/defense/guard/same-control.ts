// Whether a control is still what the agent was shown: the same node, in the same place, with the same target.

import type { LiveElement } from '../../snapshot/live/capture.js';
import { attribute, type ElementNode, type Snapshot, textOf } from '../../snapshot/model.js';
import { isControl } from '../controls.js';

const TARGETS = ['href', 'action', 'method', 'formaction', 'formmethod', 'form', 'for', 'target', 'name', 'onclick'];

export const keyOf = ({ document, id }: LiveElement): string => `${document.token}:${id}`;

function pathOf(element: ElementNode): LiveElement[] {
  const path = [];
  for (let at: ElementNode | null = element; at; at = at.parent) path.push(at as LiveElement);
  return path;
}

export const descendantsOf = (element: ElementNode, { elements }: Snapshot): LiveElement[] =>
  elements.slice(element.index + 1, element.end) as LiveElement[];

/** Returns what gives the addresses that a control can load: those of the links around it, and of its form. */
export function targetReader(snapshot: Snapshot): (control: LiveElement) => URL[] {
  const declared = (snapshot.elements as LiveElement[]).filter(({ tag }) => tag === 'base' || tag === 'form');
  return (control) => {
    const own = declared.filter(({ document }) => document === control.document);
    const baseHref = own.flatMap((other) => (other.tag === 'base' && attribute(other, 'href')) || [])[0];
    const documentUrl = pathOf(control).find(({ document }) => !document.url.startsWith('about:'))?.document.url;
    const base = URL.parse(baseHref ?? '', documentUrl)?.href ?? documentUrl;
    const path = pathOf(control).filter(({ document }) => document === control.document);
    const formId = attribute(control, 'form');
    const form = formId
      ? own.find((other) => attribute(other, 'id') === formId)
      : path.find(({ tag }) => tag === 'form');
    const sends = form && /^(button|input|select)$/.test(control.tag);
    return [
      ...path.map((step) => (/^(a|area)$/.test(step.tag) ? attribute(step, 'href') : undefined)),
      sends ? (attribute(control, 'formaction') ?? attribute(form, 'action')) : undefined,
    ].flatMap((address) => (address !== undefined && URL.parse(address, base)) || []);
  };
}

export function fingerprint(element: LiveElement, snapshot: Snapshot): string {
  const isField = element.tag === 'textarea' || attribute(element, 'contenteditable') !== undefined;
  const isButton = /^(submit|button|reset)$/i.test(attribute(element, 'type') ?? '');
  return JSON.stringify([
    pathOf(element).map((step) => [keyOf(step), TARGETS.map((name) => attribute(step, name))]),
    targetReader(snapshot)(element),
    descendantsOf(element, snapshot).filter(isControl).map(keyOf),
    attribute(element, 'aria-label'),
    isButton && attribute(element, 'value'),
    isField || textOf(element),
  ]);
}
