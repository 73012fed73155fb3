// Accessible names and field values, drawn only from the elements that may be read. A name can come from anywhere on
// the page (`aria-labelledby`, `<label for>`, a wrapped child), so each source is checked, not just the element named.

import { attribute, type ElementNode, isUnread, textOf } from '../snapshot/model.js';
import { hidesContent, REMOVED, VISIBLE } from '../snapshot/visibility.js';
import { meaningOf, wordsOfCode } from './meaning.js';
import type { PageView } from './page-view.js';
import { isInline, isNativeField, typeOf } from './roles.js';

const MOST_REFERENCES = 8;
// Many controls can point at one large element; its text is shown in its own place anyway.
const LARGEST_LABEL = 60;
const LONGEST_LABEL = 500;
const BUTTON_INPUT = /^(submit|button|reset|image)$/;
const SECRET =
  /\b(pass(word|wd|code)?|pwd|secret|token|csrf|xsrf|otp|totp|one time code|pin|cvv|cvc|csc|ssn|(api|access|private) ?key|(cc|card) ?num(ber)?)\b/i;

/** The links between elements by `id`. Each frame and shadow root has ids of its own. */
export class References {
  private readonly ids = new Map<string, ElementNode>();
  private readonly labels = new Map<ElementNode, ElementNode[]>();
  private readonly targets = new Map<ElementNode, ElementNode>();
  private readonly scopes: Uint32Array;

  constructor(elements: readonly ElementNode[]) {
    this.scopes = new Uint32Array(elements.length);
    const labels: ElementNode[] = [];
    for (const element of elements) {
      const { parent, facts, index } = element;
      let holder = parent;
      for (let up = 1; up < (facts?.slotted?.hostDistance ?? 1); up++) holder = holder?.parent ?? holder;
      if (holder) this.scopes[index] = facts?.scoped ? holder.index + 1 : this.scopes[holder.index]!;
      const id = attribute(element, 'id');
      if (id && !this.byId(id, element)) this.ids.set(`${this.scopes[index]} ${id}`, element);
      if (element.tag === 'label') labels.push(element);
    }
    for (const label of labels) {
      const id = attribute(label, 'for');
      const target = id ? this.byId(id, label) : elements.slice(label.index, label.end).find(isLabelable);
      if (!target) continue;
      this.targets.set(label, target);
      this.labels.get(target)?.push(label) ?? this.labels.set(target, [label]);
    }
  }

  byId(id: string, from: ElementNode): ElementNode | undefined {
    return this.ids.get(`${this.scopes[from.index]} ${id}`);
  }

  labelsOf(element: ElementNode): readonly ElementNode[] {
    return this.labels.get(element) ?? [];
  }

  /** The control that a click on a label reaches. */
  targetOf(label: ElementNode): ElementNode | undefined {
    return this.targets.get(label);
  }
}

const isLabelable = (element: ElementNode): boolean =>
  element.tag === 'button' || (isNativeField(element) && typeOf(element) !== 'hidden');

export class Namer {
  constructor(
    private readonly view: PageView,
    private readonly references: References,
    private readonly mayRead: (index: number) => boolean,
    private readonly isEcho: (element: ElementNode, text: string) => boolean = () => false,
  ) {}

  /** With `ofAttributes` false, only text that a reader sees on the page is used. */
  nameOf(element: ElementNode, fromContent: boolean, ofAttributes = true): string {
    const own = (name: string) =>
      ofAttributes && this.mayRead(element.index) ? this.unlessEcho(element, attribute(element, name)?.trim()) : '';
    const content = (worst: number) =>
      this.textOfAll(this.references.labelsOf(element), worst) ||
      (fromContent ? this.textBelow(element, worst).trim() : '');
    const ids = own('aria-labelledby');
    const referenced = ids
      ? ids.split(/\s+/, MOST_REFERENCES).flatMap((id) => this.references.byId(id, element) ?? [])
      : [];
    return (
      this.textOfAll(referenced, VISIBLE) ||
      own('aria-label') ||
      content(VISIBLE) ||
      (element.tag === 'input' && BUTTON_INPUT.test(typeOf(element)) ? this.buttonValue(element, ofAttributes) : '') ||
      own('alt') ||
      own('title') ||
      own('placeholder') ||
      // The operator's words for screen readers are all that names many an icon.
      content(REMOVED - 1)
    );
  }

  /** `worst` is the lowest visibility at which the developer's text is still read. */
  textBelow(element: ElementNode, worst: number): string {
    const { visibility, origins } = this.view;
    const { index } = element;
    const readable = this.mayRead(index) && visibility[index]! <= (origins[index] ? VISIBLE : worst);
    let text = '';
    if (readable && !origins[index] && (element.tag === 'img' || element.tag === 'svg')) {
      const title = element.children.find((child) => child.tag === 'title');
      text = this.unlessEcho(
        element,
        attribute(element, 'alt') ?? attribute(element, 'aria-label') ?? (title && textOf(title)),
      );
    }
    if (isUnread(element)) return text;
    for (const child of element.children) {
      if (child.tag === null) text += readable && !hidesContent(element) ? child.text : '';
      else text += isInline(child) ? this.textBelow(child, worst) : ` ${this.textBelow(child, worst)} `;
    }
    return text;
  }

  unlessEcho(element: ElementNode, text: string | undefined): string {
    return text && !this.isEcho(element, text) ? text : '';
  }

  private textOfAll(elements: readonly ElementNode[], worst: number): string {
    if (!elements.length) return '';
    return elements
      .slice(0, MOST_REFERENCES)
      .filter(
        ({ index, end }) =>
          end - index <= LARGEST_LABEL || this.references.targetOf(this.view.snapshot.elements[index]!),
      )
      .map((element) => this.textBelow(element, worst).trim().slice(0, LONGEST_LABEL))
      .join(' ')
      .trim();
  }

  private buttonValue(input: ElementNode, ofAttributes: boolean): string {
    const type = typeOf(input);
    // An image button shows its picture, not its value.
    if (type === 'image' && !ofAttributes) return '';
    const value = attribute(input, 'value') ?? (type === 'submit' ? 'Submit' : '');
    return this.mayRead(input.index) ? this.unlessEcho(input, value) : '';
  }
}

export function holdsSecret(field: ElementNode, name: string): boolean {
  const hints = ['type', 'name', 'id', 'autocomplete'].map((key) => attribute(field, key) ?? '');
  const words = wordsOfCode([...hints, name].map((hint) => hint.slice(0, LONGEST_LABEL)).join(' '));
  const { concepts } = meaningOf(words);
  return SECRET.test(words) || concepts.has('password') || concepts.has('card');
}

/** What a text field holds now. */
export function fieldValue(field: ElementNode): string {
  return field.facts?.value ?? (field.tag === 'textarea' ? textOf(field) : (attribute(field, 'value') ?? ''));
}
