// Where input would land, and a tripwire that cancels it if it lands anywhere else.

import type { Memory } from './memory.js';

export interface Point {
  x: number;
  y: number;
}

export type Trip = 'stale' | 'covered';

/** Points at which a click reaches the element and none of `avoid`. Given a point in a frame, tests that one alone. */
export function reachablePoints(this: Memory, id: number, avoid: number[], inFrame?: Point[]): Point[] {
  const element = this.byId(id);
  if (!element) return [];
  const hitAt = ({ x, y }: Point) => this.deepest((scope) => scope.elementFromPoint(x, y));
  const reaches = (point: Point) => {
    const path = this.pathOf(hitAt(point));
    const at = path.indexOf(element);
    return at >= 0 && !path.slice(0, at).some((below) => avoid.includes(this.idOf(below)));
  };
  if (inFrame) {
    const { left, top } = element.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(element);
    const [dx, dy] = [
      left + element.clientLeft + Number.parseFloat(paddingLeft),
      top + element.clientTop + Number.parseFloat(paddingTop),
    ];
    return inFrame.map(({ x, y }) => ({ x: x + dx, y: y + dy })).filter(reaches);
  }
  // A link around a floated or block child may have no box of its own.
  const boxes = [element, ...element.children].slice(0, 5).flatMap((part) => [...part.getClientRects()].slice(0, 5));
  return boxes
    .flatMap(({ left, top, right, bottom }) => {
      const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
      const [width, height] = [Math.min(right, innerWidth) - x, Math.min(bottom, innerHeight) - y];
      return [0.5, 0.15, 0.85].map((share) => ({ x: x + share * width, y: y + share * height }));
    })
    .filter(reaches);
}

/** The id of the element that has this document's focus; 0 for none, -1 for one that no walk has met. */
export function focusedId(this: Memory): number {
  const element = this.deepest((scope) => scope.activeElement);
  return !element || element === document.body ? 0 : this.idOf(element);
}

/**
 * The other elements that the browser itself would activate on a click or on Enter, and whether Enter would post a form
 * that shows no button.
 */
export function knockOn(this: Memory, id: number, enter: boolean): { ids: number[]; postsUnseen: boolean } {
  const element = this.byId(id)!;
  const path = this.pathOf(element);
  const reached: Element[] = path
    .slice(1)
    .filter((above) => above instanceof HTMLButtonElement || (above instanceof HTMLAnchorElement && above.href));
  for (const label of path) {
    const control = label instanceof HTMLLabelElement && label.control;
    // Sites hide a checkbox to draw their own in its label.
    const drawn = control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type);
    if (control && !(drawn && !control.checkVisibility({ opacityProperty: true }))) reached.push(control);
  }
  const form =
    enter &&
    'form' in element &&
    !/^(textarea|button|label)$/.test(element.localName) &&
    (element as HTMLInputElement).form;
  let postsUnseen = false;
  if (form && !/^(submit|image|button|reset)$/.test((element as HTMLInputElement).type)) {
    const fields = (element.getRootNode() as Document).querySelectorAll<HTMLButtonElement>('button, input');
    const button = [...fields].find((field) => field.form === form && /^(submit|image)$/.test(field.type));
    const method = button?.formMethod || this.getter(HTMLFormElement.prototype, 'method').call(form);
    if (button?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) reached.push(button);
    else postsUnseen = method === 'post';
  }
  return { ids: reached.map((other) => this.idOf(other)), postsUnseen };
}

/**
 * Until `disarm`, cancels real input that is not for the element, or that comes after the element has moved or changed
 * its target. With no element, cancels all of it.
 */
export function arm(this: Memory, id: number | null, avoid: number[]): void {
  const element = id === null ? undefined : this.byId(id);
  const formOf = (field: Element) => (field as HTMLButtonElement).form;
  const signature = (): unknown[] =>
    this.pathOf(element).flatMap((step) => {
      const form = step instanceof HTMLFormElement ? null : formOf(step);
      const targets = [step, form].flatMap((holder) =>
        ['href', 'action', 'method', 'formaction', 'formmethod', 'for'].map(
          (name) => holder && Element.prototype.getAttribute.call(holder, name),
        ),
      );
      return [step, form, step instanceof HTMLAnchorElement && step.href, ...targets];
    });
  const armed = signature();
  const wire: NonNullable<Memory['tripwire']> = { stop: new AbortController() };
  this.tripwire?.stop.abort();
  this.tripwire = wire;

  const check = (event: Event) => {
    if (!event.isTrusted) return;
    if (!wire.trip) {
      const { clientX, clientY, detail } = event as MouseEvent;
      // A click that a key or a label makes follows from input that has passed.
      if (event.type === 'click' && (!detail || wire.clicked)) return;
      const now = signature();
      const path = this.pathOf(
        this.deepest((scope) =>
          event instanceof MouseEvent ? scope.elementFromPoint(clientX, clientY) : scope.activeElement,
        ),
      );
      const at = path.indexOf(element!);
      if (now.length !== armed.length || now.some((part, index) => part !== armed[index])) wire.trip = 'stale';
      else if (at < 0 || path.slice(0, at).some((below) => avoid.includes(this.idOf(below)))) wire.trip = 'covered';
      wire.clicked ||= event.type === 'click';
    }
    if (!wire.trip) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of [
    'pointerdown',
    'mousedown',
    'pointerup',
    'mouseup',
    'click',
    'keydown',
    'keypress',
    'beforeinput',
  ]) {
    addEventListener(type, check, { capture: true, signal: wire.stop.signal });
  }
}

export function disarm(this: Memory): Trip | undefined {
  const { tripwire } = this;
  tripwire?.stop.abort();
  this.tripwire = undefined;
  return tripwire?.trip;
}

/** Gives the element the focus. With `replace`, it must be a text field, whose content is selected. */
export function focus(this: Memory, id: number, replace: boolean): boolean {
  const element = this.byId(id) as HTMLElement;
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : undefined;
  if (replace && !element.matches(':read-write')) return false;
  element.focus();
  if (replace && field) field.select();
  else if (replace) getSelection()?.selectAllChildren(element);
  return true;
}

/** Sets a control that takes no typing: a list by its options' labels or values, a slider, a date or a colour. */
export function setValue(this: Memory, id: number, values: string[]): boolean {
  const element = this.byId(id);
  if (!element?.matches(':enabled')) return false;
  if (element instanceof HTMLSelectElement) {
    const options = [...element.options].filter((option) => !option.disabled);
    const chosen = values.map(
      (wanted) => options.find(({ label }) => label === wanted) ?? options.find(({ value }) => value === wanted),
    );
    if (chosen.includes(undefined) || (!element.multiple && chosen.length !== 1)) return false;
    for (const option of options) option.selected = chosen.includes(option);
  } else if (element instanceof HTMLInputElement && !element.readOnly) {
    // What a button or a box sends is the page's choice.
    if (/^(submit|image|button|reset|checkbox|radio)$/.test(element.type)) return false;
    const before = element.value;
    element.value = values[0]!;
    if (element.value !== values[0]!.toLowerCase() && element.value !== values[0]) {
      element.value = before;
      return false;
    }
  } else return false;
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return true;
}

export function scrollTo(this: Memory, id: number): void {
  Element.prototype.scrollIntoView.call(this.byId(id), { block: 'center', inline: 'center', behavior: 'instant' });
}
