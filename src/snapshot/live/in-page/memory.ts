// This folder runs in the browser, in a world of its own that the page's scripts cannot reach. Each function is sent
// as source text, so it may use nothing from outside itself but `this`, the memory.

import type { Trip } from './input.js';
import type { sightReader } from './sight.js';

/** What a world keeps for its document. */
export type Memory = ReturnType<typeof createMemory>;

export function createMemory(readSight: typeof sightReader) {
  return {
    /** Differs between any two documents. */
    token: crypto.getRandomValues(new Uint32Array(2)).join('-'),
    ids: new WeakMap<Element, number>(),
    lastId: 0,
    /** The elements of the latest walk. */
    elements: [] as Element[],
    closedRoots: new WeakMap<Element, ShadowRoot>(),
    /** A "show password" button turns a password field into a text field. */
    secrets: new WeakSet<Element>(),
    tripwire: undefined as { stop: AbortController; trip?: Trip; clicked?: boolean } | undefined,
    readSight,
    /** A form's fields shadow its properties in every world, as `<input name="firstChild">` does. */
    getter: <T, K extends keyof T>(prototype: T, name: K) =>
      Object.getOwnPropertyDescriptor(prototype, name)!.get as (this: T) => T[K],
    byId(id: number): Element | undefined {
      return this.elements.find((element) => this.ids.get(element) === id);
    },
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
