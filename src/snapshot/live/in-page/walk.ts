// One pass over a document. Sight and form values change with no change to the tree, so each walk reads them anew.
// The markup is read and sent again only where it has changed.

import type { Known, Memory, Upset } from './memory.js';
import type { Sight } from './sight.js';

export interface WalkOptions {
  depth: number;
  elements: number;
  characters: number;
  appearance: boolean;
  /** The number of the answer that the caller holds; 0 for none. Without it, changes are not watched. */
  since: number | undefined;
  /** Pass over the elements that no change of markup bears on. */
  draft: boolean;
}

/** The first line of a walk's answer. All its strings follow, joined, so that none is escaped twice. */
export interface WalkHead {
  token: string;
  url: string;
  answer: number;
  /** The root's id; 0 for none. */
  root: number;
  characters: number;
  /** The number of DOM nodes within the walk's reach. */
  nodes: number;
  exceeded?: 'too_deep' | 'too_large';
  lengths: number[];
  /**
   * The elements that are new or differ, with strings as indexes. Each has: id, tag, facts as JSON, the number of
   * attributes, their names and values, its children, 0. A child is an id, or minus a text's string.
   */
  codes: number[];
}

export function walk(this: Memory, limits: WalkOptions): string {
  const { known, closedRoots, secrets, watcher, getter } = this;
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
  const isText = (child: Known | string) => typeof child === 'string' && /\S/.test(child);
  const sightOf = this.readSight(getter(Node.prototype, 'parentElement'));

  this.note(watcher.takeRecords());
  const since = limits.since && limits.since === this.lastAnswer ? this.lastWalk : -1;
  const draft = limits.draft && since > 0;
  const now = draft ? since : ++this.lastWalk;
  const elements: Known[] = [];
  const codes: number[] = [];
  const strings = new Map<string, number>([['', 0]]);
  const slotted = new Map<Known, { hostDepth: number; nthOfType: number; placed: boolean }>();
  let characters = 0;
  let nodes = 0;
  let exceeded: WalkHead['exceeded'];

  function code(text: string): number {
    let index = strings.get(text);
    if (index === undefined) strings.set(text, (index = strings.size));
    return index;
  }

  /** Watches a document or a shadow root, and counts its nodes. */
  function enter(scope: Node, root = scope): void {
    if (limits.since !== undefined)
      watcher.observe(scope, { subtree: true, childList: true, attributes: true, characterData: true });
    if (!draft) for (const walker = document.createTreeWalker(root); walker.nextNode(); ) nodes++;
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

  const recall = (element: Element): Known => {
    let met = known.get(element);
    if (met) return met;
    met = {
      element,
      id: ++this.lastId,
      tag: localName.call(element),
      style: undefined,
      walk: 0,
      upset: 'none',
      stirred: false,
      parent: undefined,
      children: [],
      hasText: false,
      facts: '',
      characters: 0,
    };
    known.set(element, met);
    return met;
  };

  /** Elements, and text nodes as their text. */
  function contentOf(parent: Node): Known['children'] {
    const content = [];
    for (let child = firstChild.call(parent); child; child = nextSibling.call(child)) {
      const type = nodeType.call(child);
      if (type === 1) content.push(recall(child as Element));
      // XHTML has text in CDATA sections too.
      else if (type === 3 || type === 4) content.push((child as Text).data);
    }
    return content;
  }

  function childrenOf({ element, tag }: Known, root: ShadowRoot | undefined): Known['children'] {
    const assigned = tag === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length) return assigned.map((node) => (node instanceof Text ? node.data : recall(node as Element)));
    return EMPTIED.has(tag) ? [] : contentOf(root ?? element);
  }

  function send(met: Known): void {
    const { element, tag } = met;
    const head = codes.push(met.id, code(tag), code(met.facts), 0);
    const secret = tag === 'input' && isSecret(element as HTMLInputElement);
    if (secret) secrets.add(element);
    met.characters = met.facts.length;
    for (const name of getAttributeNames.call(element)) {
      if (DRAWING.has(name) || (secret && name === 'value')) continue;
      const value = getAttribute.call(element, name) ?? '';
      met.characters += name.length + value.length;
      codes.push(code(name), code(value));
    }
    codes[head - 1] = (codes.length - head) / 2;
    for (const child of met.children) {
      if (typeof child !== 'string') codes.push(child.id);
      else if (child) {
        met.characters += child.length;
        codes.push(-code(child));
      }
    }
    codes.push(0);
  }

  function factsOf(met: Known, sight: Sight, depth: number, scoped: boolean): string {
    const removed = sight === 'undisplayed' || sight === 'invisible';
    const place = slotted.size ? slotted.get(met) : undefined;
    const current = FIELDS.has(met.tag) ? state(met.element) : undefined;
    if (!place && !scoped && !current)
      return sight === 'seen' ? '' : removed ? '{"hidden":true,"removed":true}' : '{"hidden":true}';
    return JSON.stringify({
      hidden: sight !== 'seen' || undefined,
      removed: removed || undefined,
      scoped: scoped || undefined,
      slotted: place && { hostDistance: depth - place.hostDepth, nthOfType: place.nthOfType },
      ...current,
    });
  }

  /** Notes the places of a shadow host's own children, and returns them. */
  function lightOf(host: Element, hostDepth: number): Known[] {
    const light = contentOf(host).filter((child) => typeof child !== 'string');
    const ranks = new Map<string, number>();
    for (const child of light) {
      const nthOfType = (ranks.get(child.tag) ?? 0) + 1;
      ranks.set(child.tag, nthOfType);
      slotted.set(child, { hostDepth, nthOfType, placed: false });
    }
    return light;
  }

  function visit(met: Known, depth: number, above: Sight, scoped: boolean, drawn: boolean, around: Upset): void {
    if (depth > limits.depth) exceeded = 'too_deep';
    if (elements.push(met) > limits.elements || characters > limits.characters) exceeded = 'too_large';
    if (exceeded) return;
    const { element, tag } = met;
    const upset = around === 'inserted' || met.upset === 'none' ? around : met.upset;
    let changed = upset === 'inserted' || met.walk !== since;
    const place = slotted.size ? slotted.get(met) : undefined;
    if (place) place.placed = true;
    if (draft && !changed && !met.stirred && upset === 'none') return;
    const root = shadowRoot.call(element) ?? closedRoots.get(element);
    const before = met.children;
    met.stirred = false;
    met.walk = now;
    met.upset = 'none';
    // No observer hears of a new shadow root, or of what a slot is given.
    if (changed || root || tag === 'slot') {
      met.children = childrenOf(met, root);
      met.hasText = met.children.some(isText);
    }
    const { children } = met;
    const sight = above === 'undisplayed' || (drawn && !met.hasText) || BOXLESS.has(tag) ? above : sightOf(met, above);
    const facts = factsOf(met, sight, depth, scoped);

    const light = root && lightOf(element, depth);
    // Only a walk of all of a host's slots tells which of its children have a place.
    const within = root && upset === 'none' ? 'restyled' : upset;
    if (root) enter(root);
    const drawing = tag === 'svg' || (drawn && tag !== 'foreignObject');
    for (let at = 0; at < children.length && !exceeded; at++) {
      const child = children[at]!;
      if (typeof child === 'string') continue;
      child.parent = met;
      visit(child, depth + 1, sight, Boolean(root), drawing, within);
    }
    // Children that no slot takes are not rendered.
    if (light) {
      for (const child of light) {
        if (slotted.get(child)!.placed) continue;
        children.push(child);
        child.parent = met;
        visit(child, depth + 1, 'undisplayed', false, false, within);
      }
    }
    if (children !== before)
      changed ||= children.length !== before.length || children.some((child, at) => child !== before[at]);
    if (!exceeded && (changed || facts !== met.facts)) {
      met.facts = facts;
      send(met);
    }
    characters += met.characters;
  }

  const root = document.documentElement && recall(document.documentElement);
  if (root) {
    visit(root, 1, 'seen', false, false, 'none');
    nodes++;
    enter(document, root.element);
  }
  if (characters > limits.characters) exceeded = 'too_large';
  if (!draft) this.elements = elements;
  const texts = exceeded ? [] : [...strings.keys()];
  const head: WalkHead = {
    token: this.token,
    url: location.href,
    answer: ++this.lastAnswer,
    root: root?.id ?? 0,
    characters,
    nodes,
    exceeded,
    lengths: texts.map((text) => text.length),
    codes: exceeded ? [] : codes,
  };
  return `${JSON.stringify(head)}\n${texts.join('').toWellFormed()}`;
}
