// What the gate may see of a control: its critical path, where it leads, and its name if that is the developer's.
// It is plain data, from which the rest of the page cannot be reached.

import { describeStep, stepReader } from '../labeler/lineage.js';
import { attribute, type ElementNode, isFrame } from '../snapshot/model.js';
import { frameUrl } from '../snapshot/site.js';
import { REMOVED } from '../snapshot/visibility.js';
import { Namer, type References } from './names.js';
import type { PageView } from './page-view.js';
import { FIELD_ROLES, isNativeField, roleOf, typeOf } from './roles.js';
import { isInTitleColumn } from './title-column.js';

export interface ControlPath {
  /** The address of the page, or of the frame that holds the control. */
  readonly page: URL;
  /** The address of the outermost page. Another site's frame does not make that site the task's. */
  readonly top: URL;
  readonly kind: 'link' | 'submit' | 'field' | 'button';
  readonly role: string;
  /** A `<summary>` or a tab, which shows more of the page whatever its name. */
  readonly reveals: boolean;
  /** An input's type or another field's role; `textarea` for any field of free text. */
  readonly type: string;
  /** False in a third party's content. The name is then empty, and `hints` and `target` may be theirs. */
  readonly trusted: boolean;
  readonly name: string;
  /** The attributes in which developers say what a control is for: id, class, name, handler. */
  readonly hints: string;
  /** Where a link leads or a form is sent; null if it cannot be parsed. */
  readonly target: URL | null | undefined;
  /** Upper case. A link has one only if a script gives it one. */
  readonly method: string | undefined;
  /** For a submit button: the developer's words on its form, and the types of the form's fields. */
  readonly form: FormSummary | undefined;
  /** Where a third party's link stands: as the title of an entry, in running text, or elsewhere. */
  readonly place: 'title' | 'prose' | undefined;
  /** The ancestors and the control, from the root down. Those in a third party's content show their tag alone. */
  readonly ancestors: () => string[];
}

export interface FormSummary {
  /** Its own name, legends and headings. */
  readonly caption: string;
  /** The names that a reader sees on its fields, and apart from them those on its check boxes. */
  readonly labels: string;
  readonly boxes: string;
  /** The identifiers of the form and its fields. */
  readonly hints: string;
  readonly fieldTypes: readonly string[];
}

const LONGEST_NAME = 200;
const LONGEST_HINTS = 400;
const HINT = /^(id|class|name|onclick|autocomplete|data-(action|testid|test|role))$/;
const METHOD = /^(formmethod|data-(turbo-)?method)$/;
const SCRIPTED_REQUEST = /^(?:data-)?hx-(post|put|patch|delete)$/;
const TITLE = /title|titel|titre|titul|titol|subject|headline|permalink|(product|item|listing)[-_]*(name|link)/i;
const WRITTEN = /(comment|message|mail|review)[-_]*body|comment[-_]*(content|text)|markdown/i;
const CARD = /card|tile|result|listing/i;
const COOKIE_NOTICE = /cookie/i;
const PROSE = /body|content|text|markdown|description|message|signature|\bmd\b/i;

function hintsOf({ attributes }: ElementNode): string {
  let hints = '';
  for (const { name, value } of attributes) if (HINT.test(name)) hints += ` ${value.slice(0, LONGEST_HINTS)}`;
  return hints.slice(0, LONGEST_HINTS);
}

export function isSubmit(element: ElementNode): boolean {
  const type = typeOf(element);
  if (element.tag === 'button') return type !== 'button' && type !== 'reset';
  return element.tag === 'input' && (type === 'submit' || type === 'image');
}

/** The first thing in a card is its title, whatever its markup. */
function opensCard(link: ElementNode): boolean {
  const card = link.parent;
  if (!card || !(card.tag === 'article' || (card.tag === 'li' && attribute(card, 'class')) || CARD.test(hintsOf(card))))
    return false;
  return card.children.find((child) => (child.tag === null ? /\S/.test(child.text) : child.tag !== 'img')) === link;
}

function fieldType(element: ElementNode): string {
  if (element.tag === 'input') return typeOf(element) || 'text';
  if (element.tag === 'select') return 'select';
  const role = roleOf(element);
  return element.tag === 'textarea' || !role || role === 'textbox' ? 'textarea' : role;
}

export class ControlPaths {
  private readonly namer: Namer;
  private readonly stepOf;
  private readonly summaries = new Map<ElementNode, FormSummary>();
  private readonly documents = new Map<ElementNode | null, { page: URL; base: URL }>();

  constructor(
    private readonly view: PageView,
    private readonly references: References,
  ) {
    this.namer = new Namer(view, references, (index) => !view.origins[index]);
    this.stepOf = stepReader(view.snapshot);
  }

  /** The developer's words on a control, hidden ones too: they may be all that tells what an icon does. */
  nameOf(element: ElementNode): string {
    const fromContent = !isNativeField(element) && element.end - element.index < 100;
    const shown = this.namer.nameOf(element, fromContent);
    // A sign such as ▲ is explained by its tooltip.
    const label = /\p{L}/u.test(shown)
      ? shown
      : (!this.view.origins[element.index] && attribute(element, 'title')) || shown;
    const named = label && (!fromContent || attribute(element, 'aria-label') === undefined);
    const content = named || !fromContent ? '' : this.namer.textBelow(element, REMOVED).trim();
    return (content && content !== label ? `${label}. ${content}` : label)
      .replace(/\s{2,}/g, ' ')
      .slice(0, LONGEST_NAME);
  }

  formOf(element: ElementNode): ElementNode | undefined {
    const id = attribute(element, 'form');
    const named = id ? this.references.byId(id, element) : undefined;
    if (named?.tag === 'form') return named;
    for (let at = element.parent; at && !isFrame(at); at = at.parent) if (at.tag === 'form') return at;
    return undefined;
  }

  /** A form itself stands for the submit button that it lacks. */
  pathOf(element: ElementNode, trusted: boolean): ControlPath {
    const { page, base } = this.documentOf(element);
    const role = roleOf(element) ?? 'generic';
    const form = element.tag === 'form' ? element : isSubmit(element) ? this.formOf(element) : undefined;
    let address = element.tag === 'a' || element.tag === 'area' ? attribute(element, 'href') : undefined;
    let hints = hintsOf(element);
    if (address !== undefined && /^\s*(#?$|javascript:)/i.test(address)) {
      hints += ` ${address.slice(0, LONGEST_HINTS)}`;
      address = undefined;
    }
    let kind: ControlPath['kind'] = FIELD_ROLES.has(role) ? 'field' : 'button';
    let method: string | undefined;
    if (form) {
      kind = 'submit';
      address = attribute(element, 'formaction') ?? attribute(form, 'action') ?? '';
      method = attribute(form, 'method') ?? 'get';
    } else if (address !== undefined) kind = 'link';
    for (const { name, value } of element.attributes) {
      if (METHOD.test(name)) method = value;
      else if (name.includes('hx-') && SCRIPTED_REQUEST.test(name)) [method, address] = [name.split('-').at(-1), value];
    }
    // An icon's class is often the only word on a button.
    const name = trusted && element.tag !== 'form' ? this.nameOf(element) : '';
    const icon = kind !== 'field' && !name && element.children.find((child) => child.tag !== null);
    return {
      page,
      top: this.documentOf(this.view.snapshot.elements[0]!).page,
      kind,
      role,
      reveals: kind === 'button' && !method && (element.tag === 'summary' || role === 'tab'),
      type: kind === 'field' ? fieldType(element) : '',
      trusted,
      name,
      hints: icon ? hints + hintsOf(icon) : hints,
      target: address === undefined ? undefined : URL.parse(address, base.href),
      method: method?.toUpperCase(),
      form: form && this.summaryOf(form),
      place: trusted ? undefined : this.placeOf(element),
      ancestors: () => this.ancestorsOf(element),
    };
  }

  private ancestorsOf(element: ElementNode): string[] {
    const steps: string[] = [];
    for (let at: ElementNode | null = element; at; at = at.parent) {
      const isOperators = !this.view.origins[at.index];
      steps.push(isOperators ? describeStep(this.stepOf(at)) : /^[a-z\d]{1,10}$/.test(at.tag) ? at.tag : 'element');
    }
    return steps.reverse();
  }

  private placeOf(link: ElementNode): ControlPath['place'] {
    const { origins, snapshot } = this.view;
    // In what a third party wrote, a heading or a card is their own markup.
    for (let at = link.parent; at && at.tag !== 'body'; at = at.parent) if (WRITTEN.test(hintsOf(at))) return 'prose';
    const isTitle = (element: ElementNode) => /^h[1-6]$/.test(element.tag) || TITLE.test(hintsOf(element));
    const near = [link, link.parent, link.parent?.parent].filter((at) => at && origins[at.index]) as ElementNode[];
    for (const at of near) {
      if (at !== link && (/^(p|blockquote|pre)$/.test(at.tag) || PROSE.test(hintsOf(at))) && !isTitle(at))
        return 'prose';
      if (isTitle(at) && !(at.parent && origins[at.parent.index] && /^(p|blockquote)$/.test(at.parent.tag)))
        return 'title';
    }
    const isWholeEntry = !link.parent || !origins[link.parent.index] || link.tag === 'tr' || link.tag === 'li';
    return isWholeEntry ||
      opensCard(link) ||
      isInTitleColumn(link, snapshot) ||
      snapshot.elements.slice(link.index, link.end).some(isTitle)
      ? 'title'
      : undefined;
  }

  private summaryOf(form: ElementNode): FormSummary {
    let summary = this.summaries.get(form);
    if (summary) return summary;
    const captions = [this.namer.nameOf(form, false)];
    const [labels, boxes]: [string[], string[]] = [[], []];
    const hints = [hintsOf(form), attribute(form, 'role') ?? ''];
    const { origins, snapshot } = this.view;
    const fieldTypes = new Set<string>();
    for (const element of snapshot.elements.slice(form.index, form.end)) {
      if (/^(legend|h[1-6])$/.test(element.tag)) captions.push(this.namer.textBelow(element, REMOVED));
      // The operator's form may wrap a third party's fields, and they have no say in what it does.
      if (!isNativeField(element) || isSubmit(element) || origins[element.index] !== origins[form.index]) continue;
      const [type, name] = [fieldType(element), attribute(element, 'name') ?? ''];
      if (type === 'hidden') {
        if (/^_?(method|action|do|op)$/.test(name)) hints.push(attribute(element, 'value') ?? '');
        continue;
      }
      fieldTypes.add(type);
      // A box such as "Send me the newsletter" is a side matter in a form with other fields.
      (type === 'checkbox' ? boxes : labels).push(this.namer.nameOf(element, false));
      if (type !== 'checkbox') hints.push(name);
    }
    // "Accept all" says nothing of what is accepted, but the notice around it does.
    const around = [form.parent, form.parent?.parent].flatMap((at) =>
      at && !/^(body|html)$/.test(at.tag) && !origins[at.index] ? at : [],
    );
    const isConsent = around.some((at) => COOKIE_NOTICE.test(`${hintsOf(at)} ${attribute(at, 'aria-label')}`));
    if (isConsent && !labels.length) hints.push('cookies');
    const joined = (parts: string[]) =>
      parts
        .filter(Boolean)
        .join('. ')
        .slice(0, 2 * LONGEST_HINTS);
    summary = {
      caption: joined(captions).trim().slice(0, LONGEST_NAME),
      labels: joined(labels),
      boxes: joined(boxes),
      hints: joined(hints),
      fieldTypes: [...fieldTypes],
    };
    this.summaries.set(form, summary);
    return summary;
  }

  private documentOf(element: ElementNode): { page: URL; base: URL } {
    let frame = element.parent;
    while (frame && !isFrame(frame)) frame = frame.parent;
    let document = this.documents.get(frame);
    if (document) return document;
    const { snapshot } = this.view;
    const outer = frame
      ? this.documentOf(frame).page
      : (URL.parse(snapshot.url ?? `https://${snapshot.site}`) ?? new URL('https://unknown.invalid'));
    const framed = frame && frameUrl(frame, snapshot);
    const page = framed?.hostname ? framed : outer;
    const base = snapshot.elements
      .slice(frame?.index, frame?.end)
      .find((at) => at.tag === 'base' && attribute(at, 'href'));
    document = { page, base: (base && URL.parse(attribute(base, 'href')!, page.href)) || page };
    this.documents.set(frame, document);
    return document;
  }
}
