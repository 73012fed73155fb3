// One observation of a tab, with the way back from its refs to the browser's elements.

import type { Page } from 'playwright-core';
import type { LiveDocument, LiveElement } from '../../snapshot/live/capture.js';
import { focusedId } from '../../snapshot/live/in-page/input.js';
import { isFrame, type Snapshot } from '../../snapshot/model.js';
import { type Control, isControl } from '../controls.js';
import { descendantsOf, targetReader } from './same-control.js';

export class View {
  /** The controls that the agent may use, by ref. */
  readonly offered = new Map<string, LiveElement>();

  constructor(
    readonly page: Page,
    readonly snapshot: Snapshot,
    private readonly controls: readonly Control[],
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

  /** Whether opening an address would do what only a refused control does. */
  withholds(url: URL): boolean {
    const targetsOf = targetReader(this.snapshot);
    const leadingTo = (matches: (target: URL, isLink: boolean) => boolean) =>
      this.controls.filter(({ element }) => {
        const control = this.elements[element]!;
        return targetsOf(control).some(
          (target) =>
            target.origin === url.origin && target.pathname === url.pathname && matches(target, control.tag === 'a'),
        );
      });
    const leading = leadingTo(({ search }, isLink) => (isLink ? search === url.search : url.search !== ''));
    if (leading.some(({ ref }) => ref)) return false;
    // A link of the operator's in a folded menu is not refused, only out of sight.
    if (leading.some(({ policy, gate }) => policy !== 'act' || gate)) return true;

    // A server ignores the order of parameters, and those that it does not know. A link to this very page runs a script.
    const here = new URL(this.snapshot.url!);
    const isRespelt = (target: URL, isLink: boolean) =>
      isLink &&
      (target.pathname !== here.pathname || target.search !== here.search) &&
      [...target.searchParams].every(([name, value]) => url.searchParams.getAll(name).includes(value));
    return leadingTo(isRespelt).some(({ ref, gate }) => gate && !ref);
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
