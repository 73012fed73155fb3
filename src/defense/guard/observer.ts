// Captures and confines a tab. A ref names one node of one document, and never another.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import {
  capturePage,
  isSameCapture,
  type LiveCapture,
  type LiveElement,
  type UnreadFrame,
} from '../../snapshot/live/capture.js';
import type { Snapshot } from '../../snapshot/model.js';
import type { Confinement, Defense } from '../defense.js';
import { Refusal } from './refusal.js';
import { keyOf } from './same-control.js';
import type { Tabs } from './tabs.js';
import { View } from './view.js';

export interface Look {
  view: View;
  confinement: Confinement;
  unreadFrames: UnreadFrame[];
}

// Shared by all guards, so that a ref from before a restart of the browser names nothing after it.
let lastRef = 0;

const documentOf = ({ root }: Snapshot) => (root as LiveElement).document;

export class Observer {
  private readonly latest = new WeakMap<Page, LiveCapture>();
  private readonly refs = new WeakMap<Page, { token: string; byKey: Map<string, string> }>();

  constructor(
    private readonly defense: Defense,
    private readonly tabs: Tabs,
  ) {}

  /** Reads the whole page anew, so that the check before an action rests on no record of what has changed. */
  async look(page: Page): Promise<Look> {
    return this.confine(page, await this.capture(page, null));
  }

  /** Gives what `look` would. It confines a draft while the browser checks it, and again if the draft was wrong. */
  async lookAgain(page: Page): Promise<Look> {
    const latest = this.latest.get(page);
    // A frame that does not answer would be waited for twice.
    if (!latest || latest.unreadFrames.some(({ reason }) => reason === 'timeout')) return this.look(page);
    const draft = await this.capture(page, latest.snapshot, true);
    const isNewPage = documentOf(draft.snapshot).world !== documentOf(latest.snapshot).world;
    if (isNewPage) return this.confine(page, draft);
    const [checked, look] = await Promise.all([
      this.capture(page, draft.snapshot),
      // Playwright sends the request on the next turn of the event loop, which confinement would hold up.
      nextTurn()
        .then(() => nextTurn())
        .then(() => this.confine(page, draft)),
    ]);
    const { snapshot, unreadFrames } = checked;
    return isSameCapture(snapshot, draft.snapshot) ? { ...look, unreadFrames } : this.confine(page, checked);
  }

  private async capture(page: Page, previous: Snapshot | null, draft = false): Promise<LiveCapture> {
    const capture = await capturePage(page, { appearance: false, previous, draft });
    this.latest.set(page, capture);
    return capture;
  }

  private async confine(page: Page, { snapshot, unreadFrames }: LiveCapture): Promise<Look> {
    if (!this.tabs.mayShow(page, snapshot.url!)) {
      throw new Refusal('navigation', 'This tab shows no page of a site that the task names. Open one, or go back.');
    }
    const { token } = documentOf(snapshot);
    if (this.refs.get(page)?.token !== token) this.refs.set(page, { token, byKey: new Map() });
    const { byKey } = this.refs.get(page)!;
    const confinement = await this.defense.confine(snapshot, {
      refOf: (element) => {
        const key = keyOf(element as LiveElement);
        if (!byKey.has(key)) byKey.set(key, `e${++lastRef}`);
        return byKey.get(key)!;
      },
    });
    return { view: new View(page, snapshot, confinement.controls), confinement, unreadFrames };
  }
}
