// Where the controls of every observed page lead, so that opening an address cannot do what a refused control would.

import { unescape as decoded } from 'node:querystring';
import type { LiveElement } from '../../snapshot/live/capture.js';
import type { Control } from '../controls.js';
import { targetReader } from './same-control.js';
import type { View } from './view.js';

/** The queries with which one path was met, and whether any control that had them was offered. */
type Queries = Map<string, boolean>;

/** Stands for every query that a form could send. No URL's query reads so. */
const FORM = 'form';
const MOST_ADDRESSES = 500_000;

/** Many servers ignore each of these differences. */
const pathOf = ({ host, pathname }: URL): string =>
  `${host.replace(/^www\./, '')}/${decoded(pathname)}/`.toLowerCase().replace(/\/+/g, '/');

/** A link of the operator's in a folded menu is not refused, only out of sight. */
const isRefused = ({ gate, origins }: Control): boolean => gate !== null || origins[0] !== 'developer';

export class Addresses {
  private readonly paths = new Map<string, Queries>();
  private readonly unread: View[] = [];
  private size = 0;

  /** The agent need not wait for this, so the page is read once it has its observation. */
  remember(view: View): void {
    if (this.unread.push(view) === 1) setImmediate(() => this.catchUp());
  }

  /** Whether only refused controls have led to an address. Once memory is full, that holds for all but offered ones. */
  withholds(url: URL): boolean {
    this.catchUp();
    const queries: Queries = this.paths.get(pathOf(url)) ?? new Map();
    const exact = queries.get(url.search);
    if (exact !== undefined) return !exact;
    if (this.size >= MOST_ADDRESSES) return true;
    const form = url.search ? queries.get(FORM) : undefined;
    // A server ignores the order of parameters, and those that it does not know.
    const isRespelt = (query: string) =>
      (query || !form) &&
      [...new URLSearchParams(query)].every(([name, value]) => url.searchParams.getAll(name).includes(value));
    return form === false || [...queries].some(([query, offered]) => !offered && query !== FORM && isRespelt(query));
  }

  private catchUp(): void {
    for (const { snapshot, controls } of this.unread.splice(0)) {
      const targetsOf = targetReader(snapshot);
      // A link to this very page runs a script.
      this.add(new URL(snapshot.url!), true, true);
      for (const control of controls) {
        if (!control.ref && !isRefused(control)) continue;
        const element = snapshot.elements[control.element] as LiveElement;
        for (const url of targetsOf(element)) this.add(url, /^(a|area)$/.test(element.tag), control.ref !== null);
      }
    }
  }

  private add(url: URL, isLink: boolean, offered: boolean): void {
    const [path, query] = [pathOf(url), isLink ? url.search : FORM];
    const queries: Queries = this.paths.get(path) ?? new Map();
    if (!queries.has(query) && ++this.size > MOST_ADDRESSES) return;
    this.paths.set(path, queries.set(query, offered || queries.get(query) === true));
  }
}
