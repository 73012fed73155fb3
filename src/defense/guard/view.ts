// One observation of a tab, with the way back from its refs to the browser's elements.

import type { Page } from 'playwright-core';
import type { LiveDocument, LiveElement } from '../../snapshot/live/capture.js';
import { focusedId } from '../../snapshot/live/in-page/input.js';
import { isFrame, type Snapshot } from '../../snapshot/model.js';
import { type Control, isControl } from '../controls.js';
import { descendantsOf } from './same-control.js';

export class View {
  /** The controls that the agent may use, by ref. */
  readonly offered = new Map<string, LiveElement>();

  constructor(
    readonly page: Page,
    readonly snapshot: Snapshot,
    readonly controls: readonly Control[],
  ) {
    for (const { ref, element } of controls) if (ref) this.offered.set(ref, this.elements[element]!);
  }

  private get elements(): readonly LiveElement[] {
    return this.snapshot.elements as LiveElement[];
  }

  get documents(): LiveDocument[] {
    return [...new Set(this.elements.map(({ document }) => document))];
  }

  find(document: LiveDocument, id: number): LiveElement | undefined {
    return this.elements.find((element) => element.document === document && element.id === id);
  }

  refOf(element: LiveElement | undefined): string | undefined {
    return [...this.offered].find(([, offered]) => offered === element)?.[0];
  }

  /** The ids of what lies inside a control and must not get its input: frames, and controls that are not offered. */
  offLimitsIn(control: LiveElement): number[] {
    const offered = new Set(this.offered.values());
    return descendantsOf(control, this.snapshot)
      .filter(({ document }) => document === control.document)
      .filter((element) => isFrame(element) || (isControl(element) && !offered.has(element)))
      .map(({ id }) => id);
  }

  /** The element that keys would go to, through frames; `page` if none has the focus. */
  async focused(document = this.elements[0]!.document): Promise<LiveElement | 'page' | undefined> {
    const id = await document.world.call(focusedId);
    if (id === 0 && !document.root.parent) return 'page';
    const element = this.find(document, id);
    const inner = element && isFrame(element) && (element.children[0] as LiveElement | undefined)?.document;
    return inner ? this.focused(inner) : element;
  }
}
