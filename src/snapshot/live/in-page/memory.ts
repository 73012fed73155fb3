// This folder runs in the browser, in a world of its own that the page's scripts cannot reach. Each function is sent
// as source text, so it may use nothing from outside itself but `this`, the memory.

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
    readSight,
    /** A form's fields shadow its properties in every world, as `<input name="firstChild">` does. */
    getter: <T, K extends keyof T>(prototype: T, name: K) =>
      Object.getOwnPropertyDescriptor(prototype, name)!.get as (this: T) => T[K],
    byId(id: number): Element | undefined {
      return this.elements.find((element) => this.ids.get(element) === id);
    },
  };
}

export function elementById(this: Memory, id: number): Element | undefined {
  return this.byId(id);
}

export function rememberRoot(this: Memory, root: ShadowRoot): void {
  this.closedRoots.set(root.host, root);
}
