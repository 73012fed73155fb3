// Runs in the browser, in a world of its own that the page's scripts cannot reach. Each function is sent as source
// text, so it may use nothing from outside itself.

/** What a world remembers about its document. In-page functions get it as `this`. */
export interface Memory {
  /** Differs between any two documents. */
  token: string;
  ids: WeakMap<Element, number>;
  lastId: number;
  /** The elements of the latest walk. */
  elements: Element[];
  closedRoots: WeakMap<Element, ShadowRoot>;
  /** A "show password" button turns a password field into a text field. */
  secrets: WeakSet<Element>;
}

export function createMemory(): Memory {
  const token = crypto.getRandomValues(new Uint32Array(2)).join('-');
  return { token, ids: new WeakMap(), lastId: 0, elements: [], closedRoots: new WeakMap(), secrets: new WeakSet() };
}

export function elementById(this: Memory, id: number): Element | undefined {
  return this.elements.find((element) => this.ids.get(element) === id);
}

export function rememberRoot(this: Memory, root: ShadowRoot): void {
  this.closedRoots.set(root.host, root);
}

export interface WalkOptions {
  depth: number;
  elements: number;
  characters: number;
  appearance: boolean;
}

/** The first line of a walk's answer. All its strings follow, joined, so that none is escaped twice. */
export interface WalkHead {
  token: string;
  url: string;
  /** The number of DOM nodes within the walk's reach. */
  nodes: number;
  exceeded?: 'too_deep' | 'too_large';
  lengths: number[];
  /**
   * With strings as indexes. An element: tag, id, facts as JSON, the number of attributes, their names and values,
   * its children, -1. A text node: -2 minus its string.
   */
  codes: number[];
}

export function walk(this: Memory, limits: WalkOptions): string {
  // A form's fields shadow its properties in every world, as `<input name="firstChild">` does.
  const getter = <T, K extends keyof T>(prototype: T, name: K) =>
    Object.getOwnPropertyDescriptor(prototype, name)!.get as (this: T) => T[K];
  const firstChild = getter(Node.prototype, 'firstChild');
  const nextSibling = getter(Node.prototype, 'nextSibling');
  const nodeType = getter(Node.prototype, 'nodeType');
  const localName = getter(Element.prototype, 'localName');
  const shadowRoot = getter(Element.prototype, 'shadowRoot');
  const { getAttribute, getAttributeNames, checkVisibility, getBoundingClientRect } = Element.prototype;

  const EMPTIED = new Set(['script', 'noscript', 'iframe', 'noembed', 'noframes']);
  if (!limits.appearance) EMPTIED.add('style');
  const DRAWING = new Set(limits.appearance ? [] : ['d', 'points', 'srcset', 'sizes']);
  const BOXLESS = new Set(['option', 'optgroup', 'area', 'map', 'br', 'wbr', 'title', 'desc']);
  const SEEN = { opacityProperty: true, visibilityProperty: true };
  const isWriting = (node: Node) => nodeType.call(node) === Node.TEXT_NODE && /\S/.test((node as Text).data);
  const { scrollX, scrollY } = window;
  const { ids, closedRoots, secrets } = this;

  const elements: Element[] = [];
  const codes: number[] = [];
  const strings = new Map<string, number>([['', 0]]);
  const slotted = new Map<Node, { hostDepth: number; nthOfType: number; placed: boolean }>();
  let characters = 0;
  let nodes = 0;
  let exceeded: WalkHead['exceeded'];

  function code(text: string): number {
    let index = strings.get(text);
    if (index === undefined) {
      strings.set(text, (index = strings.size));
      characters += text.length;
    }
    return index;
  }

  function countBelow(root: Node): void {
    for (const walker = document.createTreeWalker(root); walker.nextNode(); ) nodes++;
  }

  /** Whether a box is clipped or scaled to nothing, so that nothing in it can be seen. */
  function conceals(element: Element, style: CSSStyleDeclaration, { width, height }: DOMRect): boolean {
    if (/^inset\((50|100)%\)$/.test(style.clipPath)) return true;
    if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) && /absolute|fixed/.test(style.position)) return true;
    if (width > 1 && height > 1) return false;
    if (style.transform.startsWith('matrix(0, 0, 0, 0')) return true;
    const clipped = (width <= 1 && style.overflowX !== 'visible') || (height <= 1 && style.overflowY !== 'visible');
    // A dialog is often a fixed child of a box with no size, which does not clip it.
    const escapes = (child: Node) => child instanceof Element && getComputedStyle(child).position === 'fixed';
    return clipped && element !== document.body && !childrenOf(element).some(escapes);
  }

  function illegible(element: Element, style: CSSStyleDeclaration, { right, bottom }: DOMRect): boolean {
    if (Number.parseFloat(style.fontSize) < 2 || Number.parseFloat(style.textIndent) < -500) return true;
    if (/^rgba.* 0\)$/.test(style.color) && style.backgroundClip !== 'text') return true;
    if (right + scrollX >= 0 && bottom + scrollY >= 0) return false;
    // What a reader has scrolled out of a panel is not hidden.
    for (let above = element.parentElement; above; above = getter(Node.prototype, 'parentElement').call(above)) {
      if (above !== document.scrollingElement && (above.scrollTop || above.scrollLeft)) return false;
    }
    return style.direction !== 'rtl' || bottom + scrollY < 0;
  }

  function state(element: Element): { value?: string; checked?: boolean } | undefined {
    if (element instanceof HTMLOptionElement) return { checked: element.selected };
    if (element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement) return { value: element.value };
    if (!(element instanceof HTMLInputElement)) return undefined;
    if (element.type === 'checkbox' || element.type === 'radio') return { checked: element.checked };
    return isSecret(element) || /^(submit|reset|button|image)$/.test(element.type)
      ? undefined
      : { value: element.value };
  }

  const isSecret = (input: HTMLInputElement) =>
    secrets.has(input) ||
    /^(password|hidden)$/.test(input.type) ||
    /password|one-time-code|cc-csc/.test(input.autocomplete) ||
    /passw(or)?d/i.test(`${input.name} ${input.id}`);

  function childrenOf(parent: Node): Node[] {
    const children = [];
    for (let child = firstChild.call(parent); child; child = nextSibling.call(child)) children.push(child);
    return children;
  }

  const visit = (element: Element, depth: number, above: 'seen' | 'unseen' | 'gone', scoped: boolean): void => {
    if (depth > limits.depth) exceeded = 'too_deep';
    if (elements.push(element) > limits.elements || characters > limits.characters) exceeded = 'too_large';
    if (exceeded) return;
    const tag = localName.call(element);
    let id = ids.get(element);
    if (id === undefined) ids.set(element, (id = ++this.lastId));

    const root = shadowRoot.call(element) ?? closedRoots.get(element);
    let children = EMPTIED.has(tag) ? [] : childrenOf(root ?? element);
    if (tag === 'slot' && element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      if (assigned.length) children = assigned;
    }

    let sight = above;
    let legible = true;
    if (above !== 'gone' && !BOXLESS.has(tag)) {
      const style = getComputedStyle(element);
      if (checkVisibility.call(element, SEEN)) {
        const box = getBoundingClientRect.call(element);
        sight = depth > 1 && conceals(element, style, box) ? 'gone' : 'seen';
        legible = !(children.some(isWriting) && illegible(element, style, box));
      } else {
        const { display, visibility } = style;
        if (display === 'none') sight = 'gone';
        else if (display !== 'contents' || visibility !== 'visible') sight = 'unseen';
      }
    }

    const place = slotted.size ? slotted.get(element) : undefined;
    if (place) place.placed = true;
    const head = codes.push(code(tag), id, 0, 0);
    const secret = tag === 'input' && isSecret(element as HTMLInputElement);
    if (secret) secrets.add(element);
    for (const name of getAttributeNames.call(element)) {
      if (DRAWING.has(name) || (secret && name === 'value')) continue;
      codes.push(code(name), code(getAttribute.call(element, name) ?? ''));
    }
    codes[head - 1] = (codes.length - head) / 2;

    const light = root ? childrenOf(element).filter((child) => child instanceof Element) : undefined;
    if (light) {
      countBelow(root!);
      const ranks = new Map<string, number>();
      for (const child of light) {
        const nthOfType = (ranks.get(localName.call(child)) ?? 0) + 1;
        ranks.set(localName.call(child), nthOfType);
        slotted.set(child, { hostDepth: depth, nthOfType, placed: false });
      }
    }
    for (const child of children) {
      if (exceeded) return;
      const type = nodeType.call(child);
      if (type === Node.ELEMENT_NODE) visit(child as Element, depth + 1, sight, Boolean(root));
      else if (type === Node.TEXT_NODE) codes.push(-2 - code((child as Text).data));
    }
    // Children that no slot takes are not rendered.
    for (const child of light ?? []) if (!slotted.get(child)!.placed) visit(child, depth + 1, 'gone', false);
    codes.push(-1);

    const hidden = sight !== 'seen' || !legible;
    const current = /^(input|option|select|textarea)$/.test(tag) ? state(element) : undefined;
    if (hidden || scoped || place || current) {
      const facts = {
        hidden: hidden || undefined,
        scoped: scoped || undefined,
        slotted: place && { hostDistance: depth - place.hostDepth, nthOfType: place.nthOfType },
        ...current,
      };
      codes[head - 2] = code(JSON.stringify(facts));
    }
  };

  const root = document.documentElement;
  if (root) {
    visit(root, 1, 'seen', false);
    nodes++;
    countBelow(root);
  }
  if (characters > limits.characters) exceeded = 'too_large';
  this.elements = elements;
  const texts = exceeded ? [] : [...strings.keys()];
  const lengths = texts.map((text) => text.length);
  const head: WalkHead = {
    token: this.token,
    url: location.href,
    nodes,
    exceeded,
    lengths,
    codes: exceeded ? [] : codes,
  };
  return `${JSON.stringify(head)}\n${texts.join('').toWellFormed()}`;
}
