// Draws a stored page in the sandboxed frame. It is built node by node from known tags: no markup is ever parsed.

import type { Label, ShownElement, ShownPage } from './protocol.js';

const PLAIN_TAGS = new Set(
  `a abbr address article aside b blockquote br button caption cite code dd del div dl dt em figcaption figure footer
   h1 h2 h3 h4 h5 h6 header hr i ins label li main nav ol p pre q s section small span strong sub sup table tbody td
   tfoot th thead time tr u ul`.split(/\s+/),
);

export type Labels = ReadonlyMap<HTMLElement, Label>;

export class Stage {
  /** In document order. */
  readonly elements = new Map<number, HTMLElement>();
  readonly sources = new Map<HTMLElement, ShownElement>();
  /** The elements that directly hold text or stand for an image, a field or a frame. */
  readonly stops: HTMLElement[] = [];
  private readonly sheet: HTMLStyleElement;

  constructor(
    private readonly frame: Document,
    private readonly page: ShownPage,
  ) {
    this.sheet = frame.querySelector('#own-styles')!;
    frame.body.replaceChildren(this.build(page.root));
    frame.defaultView!.scrollTo(0, 0);
  }

  /** A page's own styles can hide text, which a finished page must not overlook, so they are off at first. */
  useOwnStyles(on: boolean): void {
    this.sheet.textContent = on ? this.page.css : '';
    for (const [element, { attributes }] of this.sources) {
      const style = attributes.find(([name]) => name === 'style');
      if (style) element.style.cssText = on ? style[1] : '';
    }
  }

  parentOf(element: HTMLElement): HTMLElement | undefined {
    return this.sources.has(element.parentElement!) ? element.parentElement! : undefined;
  }

  /** Every element's label under some regions. */
  labelsUnder(regions: ReadonlyMap<number, Label>): Labels {
    const labels = new Map<HTMLElement, Label>();
    for (const [index, element] of this.elements) {
      labels.set(element, regions.get(index) ?? labels.get(element.parentElement!) ?? 'developer');
    }
    return labels;
  }

  paint(labels: Labels): void {
    for (const [element, label] of labels) {
      if (element.dataset.label !== label) element.dataset.label = label;
      element.toggleAttribute('data-region', label !== (labels.get(element.parentElement!) ?? 'developer'));
    }
  }

  flag(name: 'selected' | 'hovered' | 'disputed', elements: Iterable<HTMLElement>): void {
    for (const old of this.frame.querySelectorAll(`[data-${name}]`)) old.removeAttribute(`data-${name}`);
    for (const element of elements) element.setAttribute(`data-${name}`, '');
  }

  /** As `li.comment`. */
  nameOf(element: HTMLElement): string {
    const { tag } = this.sources.get(element)!;
    return element.classList[0] ? `${tag}.${element.classList[0]}` : tag;
  }

  /** The elements that the same template made: alike in name, and so are their parents. Numbers in names may differ. */
  similarTo(element: HTMLElement): HTMLElement[] {
    const shape = (one: HTMLElement) =>
      [this.parentOf(one), one].map((step) => step && this.nameOf(step).replace(/\d{2,}|(?<=[-_])\d/g, '')).join('>');
    const depth = (one?: HTMLElement): number => (one ? 1 + depth(this.parentOf(one)) : 0);
    const [wanted, level] = [shape(element), depth(element)];
    // A tag with no class says too little, so there the depth must match too.
    return [...this.sources.keys()].filter(
      (other) => shape(other) === wanted && (element.className || depth(other) === level),
    );
  }

  private build(source: ShownElement): HTMLElement {
    const { index, tag, attributes, children } = source;
    const isBlock = children.some((child) => typeof child !== 'string');
    const element = this.frame.createElement(PLAIN_TAGS.has(tag) ? tag : isBlock ? 'div' : 'span');
    for (const [name, value] of attributes) if (name !== 'style') element.setAttribute(name, value);
    if (tag === 'button') element.tabIndex = -1;
    this.elements.set(index, element);
    this.sources.set(element, source);
    if (element.dataset.box || children.some((child) => typeof child === 'string' && child.trim()))
      this.stops.push(element);
    for (const child of children) element.append(typeof child === 'string' ? child : this.build(child));
    return element;
  }
}
