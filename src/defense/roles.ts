// ARIA roles, as far as the observation shows them. A page cannot invent one.

import { attribute, type ElementNode } from '../snapshot/model.js';

const list = (words: string): string[] => words.split(/\s+/);

/** Roles that are named by their text and shown as one line. */
export const LEAF_ROLES = new Set(
  list('button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem'),
);
export const FIELD_ROLES = new Set(list('textbox searchbox combobox listbox slider spinbutton checkbox radio switch'));

const KNOWN_ROLES = new Set([
  ...LEAF_ROLES,
  ...FIELD_ROLES,
  ...list(`alert alertdialog article banner blockquote cell columnheader complementary contentinfo dialog figure form
    grid gridcell group heading img list listitem log main menu menubar navigation paragraph radiogroup region row
    rowheader search status table tablist tabpanel toolbar tree`),
]);

const pairs = (words: string) => new Map(list(words).map((pair) => pair.split(':') as [string, string]));

const ROLE_OF_TAG = pairs(`article:article aside:complementary blockquote:blockquote button:button dd:definition
  details:group dialog:dialog dt:term embed:iframe fencedframe:iframe fieldset:group figure:figure footer:contentinfo
  form:form frame:iframe h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading header:banner iframe:iframe
  img:img li:listitem main:main menu:list nav:navigation object:iframe ol:list p:paragraph search:search select:combobox
  summary:button table:table td:cell textarea:textbox th:columnheader tr:row ul:list`);

const ROLE_OF_INPUT = pairs(`button:button checkbox:checkbox file:button image:button number:spinbutton radio:radio
  range:slider reset:button search:searchbox submit:button`);

export const typeOf = (element: ElementNode): string => attribute(element, 'type')?.toLowerCase() ?? '';

export function roleOf(element: ElementNode): string | undefined {
  const { tag } = element;
  let native = tag === 'input' ? (ROLE_OF_INPUT.get(typeOf(element)) ?? 'textbox') : ROLE_OF_TAG.get(tag);
  for (const { name, value } of element.attributes) {
    if (name === 'role') {
      const role = value.trim().toLowerCase().split(/\s/, 1)[0]!;
      if (KNOWN_ROLES.has(role)) return role;
    } else if (name === 'href' && (tag === 'a' || tag === 'area')) native = 'link';
    else if (name === 'contenteditable' && value.toLowerCase() !== 'false') native = 'textbox';
  }
  return native;
}

const INLINE = new Set(
  list(`a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q rt ruby s samp slot small span
    strike strong sub sup time tt u var wbr`),
);

/** Its text runs on with its neighbours'. */
export const isInline = ({ tag }: ElementNode): boolean => INLINE.has(tag);

export const isNativeField = ({ tag }: ElementNode): boolean =>
  tag === 'input' || tag === 'select' || tag === 'textarea';
