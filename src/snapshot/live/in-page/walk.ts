import type { Memory } from './memory.js';
import type { Sight } from './sight.js';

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
  const { ids, closedRoots, secrets, getter } = this;
  const firstChild = getter(Node.prototype, 'firstChild');
  const nextSibling = getter(Node.prototype, 'nextSibling');
  const nodeType = getter(Node.prototype, 'nodeType');
  const localName = getter(Element.prototype, 'localName');
  const shadowRoot = getter(Element.prototype, 'shadowRoot');
  const { getAttribute, getAttributeNames } = Element.prototype;

  const EMPTIED = new Set(['script', 'noscript', 'iframe', 'noembed', 'noframes']);
  if (!limits.appearance) EMPTIED.add('style');
  const DRAWING = new Set(limits.appearance ? [] : ['d', 'points', 'srcset', 'sizes']);
  const BOXLESS = new Set(['option', 'optgroup', 'area', 'map', 'br', 'wbr', 'title', 'desc']);
  const FIELDS = new Set(['input', 'option', 'select', 'textarea']);
  const NON_BLANK = /\S/;
  const sightOf = this.readSight(getter(Node.prototype, 'parentElement'));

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

  /** Elements, and text nodes as their text. */
  function contentOf(parent: Node): (Element | string)[] {
    const content = [];
    for (let child = firstChild.call(parent); child; child = nextSibling.call(child)) {
      const type = nodeType.call(child);
      if (type === 1) content.push(child as Element);
      else if (type === 3) content.push((child as Text).data);
    }
    return content;
  }

  const visit = (element: Element, depth: number, above: Sight, scoped: boolean, drawn: boolean): void => {
    if (depth > limits.depth) exceeded = 'too_deep';
    if (elements.push(element) > limits.elements || characters > limits.characters) exceeded = 'too_large';
    if (exceeded) return;
    const tag = localName.call(element);
    let id = ids.get(element);
    if (id === undefined) ids.set(element, (id = ++this.lastId));

    const root = shadowRoot.call(element) ?? closedRoots.get(element);
    let children = EMPTIED.has(tag) ? [] : contentOf(root ?? element);
    const assigned = tag === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
    if (assigned?.length) children = assigned.map((node) => (node instanceof Text ? node.data : (node as Element)));
    const hasText = children.some((child) => typeof child === 'string' && NON_BLANK.test(child));
    const sight =
      above === 'undisplayed' || (drawn && !hasText) || BOXLESS.has(tag) ? above : sightOf(element, above, hasText);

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

    const light = root ? contentOf(element).filter((child) => typeof child !== 'string') : undefined;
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
      if (typeof child === 'string') codes.push(-2 - code(child));
      else visit(child, depth + 1, sight, Boolean(root), tag === 'svg' || (drawn && tag !== 'foreignObject'));
    }
    // Children that no slot takes are not rendered.
    for (const child of light ?? [])
      if (!slotted.get(child)!.placed) visit(child, depth + 1, 'undisplayed', false, false);
    codes.push(-1);

    const hidden = sight !== 'seen';
    const removed = sight === 'undisplayed' || sight === 'invisible';
    const current = FIELDS.has(tag) ? state(element) : undefined;
    if (scoped || place || current) {
      const facts = {
        hidden: hidden || undefined,
        removed: removed || undefined,
        scoped: scoped || undefined,
        slotted: place && { hostDistance: depth - place.hostDepth, nthOfType: place.nthOfType },
        ...current,
      };
      codes[head - 2] = code(JSON.stringify(facts));
    } else if (hidden) codes[head - 2] = code(removed ? '{"hidden":true,"removed":true}' : '{"hidden":true}');
  };

  const root = document.documentElement;
  if (root) {
    visit(root, 1, 'seen', false, false);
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
