// This folder runs in the browser, in a world of its own that the page's scripts cannot reach. Each function is sent
// as source text, so it may use nothing from outside itself but `this`, the memory.

import type { Trip } from './input.js';
import type { sightReader } from './sight.js';

/** What has happened to an element that bears on all that is in it. What was outside the tree was not watched. */
export type Upset = 'none' | 'restyled' | 'inserted';

/** An element as the latest walk that met it found it. */
export interface Known {
  readonly element: Element;
  readonly id: number;
  readonly tag: string;
  /** The browser keeps it up to date. */
  style: CSSStyleDeclaration | undefined;
  /** The number of that walk; 0 once the element's attributes or children have changed. */
  walk: number;
  upset: Upset;
  /** Whether anything in it has changed. */
  stirred: boolean;
  parent: Known | undefined;
  children: (Known | string)[];
  hasText: boolean;
  facts: string;
  characters: number;
}

/** What a world keeps for its document. */
export type Memory = ReturnType<typeof createMemory>;

export function createMemory(readSight: typeof sightReader) {
  const known = new WeakMap<Node, Known>();
  function note(changes: MutationRecord[]): void {
    for (const { type, target, addedNodes } of changes) {
      const changed = known.get(type === 'characterData' ? (target.parentNode ?? target) : target);
      if (changed) changed.walk = 0;
      for (let at = changed; at && !at.stirred; at = at.parent) at.stirred = true;
      if (type === 'attributes' && changed?.upset === 'none') changed.upset = 'restyled';
      for (const node of addedNodes) {
        const moved = known.get(node);
        if (moved) moved.upset = 'inserted';
      }
    }
  }
  return {
    /** Differs between any two documents. */
    token: crypto.getRandomValues(new Uint32Array(2)).join('-'),
    known,
    lastId: 0,
    /** Drafts count as answers, but not as walks. */
    lastAnswer: 0,
    lastWalk: 0,
    note,
    watcher: new MutationObserver(note),
    /** The elements of the latest walk. */
    elements: [] as Known[],
    closedRoots: new WeakMap<Element, ShadowRoot>(),
    /** A "show password" button turns a password field into a text field. */
    secrets: new WeakSet<Element>(),
    tripwire: undefined as { stop: AbortController; trip?: Trip; clicked?: boolean } | undefined,
    readSight,
    /** A form's fields shadow its properties in every world, as `<input name="firstChild">` does. */
    getter: <T, K extends keyof T>(prototype: T, name: K) =>
      Object.getOwnPropertyDescriptor(prototype, name)!.get as (this: T) => T[K],
    byId(id: number): Element | undefined {
      return this.elements.find((met) => met.id === id)?.element;
    },
    /** -1 for an element that no walk has met. */
    idOf: (element: Element): number => known.get(element)?.id ?? -1,
    rootOf(host: Node | null): ShadowRoot | null {
      if (!(host instanceof Element)) return null;
      return this.closedRoots.get(host) ?? this.getter(Element.prototype, 'shadowRoot').call(host);
    },
    /** An element and its ancestors in the flat tree. */
    pathOf(element: Element | null | undefined): Element[] {
      const parentOf = this.getter(Node.prototype, 'parentNode');
      const path = [];
      for (let at: Node | null | undefined = element; at instanceof Element; ) {
        path.push(at);
        const child: Element = at;
        const parent = parentOf.call(child);
        const slots = this.rootOf(parent)?.querySelectorAll('slot') ?? [];
        at =
          [...slots].find((slot) => slot.assignedElements().includes(child)) ??
          (parent instanceof ShadowRoot ? parent.host : parent);
      }
      return path;
    },
    /** Asks the document, and then each shadow root that the answer leads to. */
    deepest(ask: (scope: DocumentOrShadowRoot) => Element | null): Element | null {
      for (let found = ask(document); ; ) {
        const root = this.rootOf(found);
        const inner = root && ask(root);
        if (!inner || inner === found) return found;
        found = inner;
      }
    },
  };
}

export function elementById(this: Memory, id: number): Element | undefined {
  return this.byId(id);
}

export function rememberRoot(this: Memory, root: ShadowRoot): void {
  this.closedRoots.set(root.host, root);
}
