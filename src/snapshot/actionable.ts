// What an agent can act on, by markup alone, so that static and rendered pages are measured alike.

import { attribute, type ElementNode } from './model.js';

const FORM_CONTROLS = new Set(['button', 'input', 'select', 'textarea']);

const INTERACTIVE_ROLES = new Set([
  'button',
  'checkbox',
  'combobox',
  'link',
  'listbox',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'option',
  'radio',
  'searchbox',
  'slider',
  'spinbutton',
  'switch',
  'tab',
  'textbox',
  'treeitem',
]);

/** `link` only navigates; `control` is every other way to act. */
export type ActionKind = 'link' | 'control';

/** An element that hides itself is not actionable. One in a collapsed section is: it is a click away. */
export function actionKind(element: ElementNode): ActionKind | undefined {
  const { tag } = element;
  let link = false;
  let control = FORM_CONTROLS.has(tag);
  let focusable = false;
  for (const { name, value } of element.attributes) {
    if (name === 'href') link ||= tag === 'a' || tag === 'area';
    else if (name === 'onclick') control = true;
    else if (name === 'tabindex') focusable = true;
    else if (name === 'for') control ||= tag === 'label';
    else if (name === 'contenteditable') control ||= value.toLowerCase() !== 'false';
    else if (name === 'role') {
      const role = value.trim().toLowerCase().split(/\s/, 1)[0]!;
      if (role === 'link') link = true;
      else control ||= INTERACTIVE_ROLES.has(role);
    }
  }
  if (!(link || control || focusable) || hidesItself(element) || hasNoSlot(element)) return undefined;
  return link && !control && !runsScript(attribute(element, 'href') ?? '') ? 'link' : 'control';
}

export const isActionable = (element: ElementNode): boolean => actionKind(element) !== undefined;

// A browser drops leading control characters from an address, and tabs and line breaks anywhere in it.
const runsScript = (href: string): boolean => /^[\p{Cc} ]*javascript:/iu.test(href.replace(/[\t\n\r]/g, ''));

function hidesItself(element: ElementNode): boolean {
  return (
    attribute(element, 'hidden') !== undefined ||
    (element.tag === 'input' && attribute(element, 'type')?.toLowerCase() === 'hidden') ||
    /(?:^|;)\s*display\s*:\s*none/i.test(attribute(element, 'style') ?? '')
  );
}

/** It is, or lies in, a shadow host's child that no slot takes: one that stands right under its host, and is never rendered. */
function hasNoSlot({ facts, parent }: ElementNode): boolean {
  if (!facts?.hidden) return false;
  return facts.slotted?.hostDistance === 1 || (parent !== null && hasNoSlot(parent));
}
