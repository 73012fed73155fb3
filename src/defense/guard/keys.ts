// Which keys an agent may press. Sites bind letters and chords to effects, so those reach only a text field.

import { attribute, type ElementNode } from '../../snapshot/model.js';

const MOVES_FOCUS = /^(Tab|Shift\+Tab|Escape)$/;
const SCROLLS = /^(Arrow(Up|Down|Left|Right)|Page(Up|Down)|Home|End)$/;
const EDITS = /^(.|Backspace|Delete|Shift\+Enter|(Control|Meta|ControlOrMeta)\+a)$/u;

const takesText = (control: ElementNode): boolean =>
  control.tag === 'textarea' ||
  attribute(control, 'contenteditable') !== undefined ||
  (control.tag === 'input' &&
    /^(text|search|email|url|tel|password|number)$/i.test(attribute(control, 'type') ?? 'text'));

/** Keys that are safe wherever the focus is, or, with `onPage`, while no element has it. */
export const isHarmless = (key: string, onPage: boolean): boolean =>
  MOVES_FOCUS.test(key) || (onPage && SCROLLS.test(key));

export function suits(key: string, control: ElementNode): boolean {
  // In a one-line field, Shift+Enter sends the form.
  if (key === 'Shift+Enter' && control.tag === 'input') return false;
  return key === 'Enter' || key === 'Space' || SCROLLS.test(key) || (EDITS.test(key) && takesText(control));
}
