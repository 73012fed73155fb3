// Captures and confines a tab. A ref names one node of one document, and never another.

import type { Page } from 'playwright-core';
import { capturePage, type LiveElement, type UnreadFrame } from '../../snapshot/live/capture.js';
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

export class Observer {
  private readonly refs = new WeakMap<Page, { token: string; byKey: Map<string, string> }>();

  constructor(
    private readonly defense: Defense,
    private readonly tabs: Tabs,
  ) {}

  async look(page: Page): Promise<Look> {
    const { snapshot, unreadFrames } = await capturePage(page, { appearance: false });
    if (!this.tabs.mayShow(page, snapshot.url!)) {
      throw new Refusal('navigation', 'This tab shows no page of a site that the task names. Open one, or go back.');
    }
    const { token } = (snapshot.root as LiveElement).document;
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
