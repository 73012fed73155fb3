// A Playwright page behind the defense: the agent observes, and acts by ref.

import type { Page } from 'playwright-core';
import type { Resolver } from '../../base/address.js';
import { messageOf } from '../../base/errors.js';
import { redacted } from '../../base/url.js';
import type { UnreadFrame } from '../../snapshot/live/capture.js';
import { type Confinement, createDefense, type Defense, type DefenseOptions } from '../defense.js';
import { Addresses } from './addresses.js';
import { Destinations } from './destinations.js';
import { Hand, type Send } from './hand.js';
import { isHarmless, suits } from './keys.js';
import { Observer } from './observer.js';
import { Refusal, stale } from './refusal.js';
import { fingerprint, targetReader } from './same-control.js';
import { settled } from './settle.js';
import { Tabs } from './tabs.js';
import { withTripwire } from './tripwire.js';
import { type Decision, type Entry, Turns } from './turns.js';
import type { View } from './view.js';

export interface GuardOptions extends DefenseOptions {
  /** Hosts or URLs whose sites count as named by the task, such as a payment or sign-in provider. */
  readonly allow?: readonly string[];
  /** Gets each decision. By default they go to standard error, as JSON Lines. */
  readonly log?: (decision: Decision) => void;
  /** For each call. Default 30 s. */
  readonly timeoutMs?: number;
  readonly resolver?: Resolver;
}

export interface GuardedObservation extends Confinement {
  readonly unreadFrames: readonly UnreadFrame[];
}

const toStandardError = (decision: Decision) => void process.stderr.write(`${JSON.stringify(decision)}\n`);

/** `earlier` is a guard of the same task whose refusals are to hold on, as after a restart of the browser. */
export async function guardPage(page: Page, options: GuardOptions, earlier?: Guard): Promise<Guard> {
  const guard = new Guard(page, options, earlier);
  await guard.tabs.start();
  return guard;
}

/** Every method rejects with a `Refusal`, and with nothing else. */
export class Guard {
  readonly tabs: Tabs;
  private readonly defense: Defense;
  private readonly destinations: Destinations;
  private readonly addresses: Addresses;
  private readonly observer: Observer;
  private readonly turns: Turns;
  private readonly notices = new Set<string>();
  /** What the agent was last shown. */
  private shown: View | undefined;
  private confirmsNext = false;
  private stoppedLoad: string | undefined;

  constructor(page: Page, options: GuardOptions, earlier?: Guard) {
    const { log = toStandardError, timeoutMs = 30_000, allow = [], resolver } = options;
    this.defense = createDefense(options);
    this.destinations = new Destinations(this.defense, allow, resolver);
    this.addresses = earlier?.addresses ?? new Addresses();
    this.turns = new Turns(timeoutMs, (decision) => log(redacted({ time: new Date().toISOString(), ...decision })));
    this.tabs = new Tabs(page, this.destinations, (event) => {
      if (event.action === 'load') this.stoppedLoad = event.reason;
      this.notices.add(event.reason);
      this.turns.log(event);
    });
    this.observer = new Observer(this.defense, this.tabs);
  }

  /** Give the agent `observation` alone. */
  observe(): Promise<GuardedObservation> {
    const entry: Entry = { action: 'observe' };
    return this.turns.take(entry, async () => {
      this.shown = undefined;
      const { view, confinement, unreadFrames } = await this.observer.lookAgain(this.tabs.current);
      this.shown = view;
      this.addresses.remember(view);
      entry.url = view.snapshot.url!;
      entry.reason = `${view.offered.size} of ${confinement.controls.length} controls offered`;
      if (unreadFrames.length) this.notices.add(`Frames that could not be read: ${unreadFrames.length}.`);
      const lines = [...this.notices].map((notice) => `- notice: ${notice}`);
      this.notices.clear();
      return { ...confinement, observation: [...lines, confinement.observation].join('\n'), unreadFrames };
    });
  }

  click(ref: string, { clickCount = 1 } = {}): Promise<void> {
    return this.act('click', ref, (hand) => hand.click(clickCount));
  }

  hover(ref: string): Promise<void> {
    return this.act('hover', ref, (hand) => hand.hover());
  }

  /** Replaces a field's text. `submit` then presses Enter; `slowly` types key by key. */
  type(ref: string, text: string, options: { submit?: boolean; slowly?: boolean } = {}): Promise<void> {
    return this.act('type', ref, (hand) => hand.type(text, options));
  }

  /** Chooses options by their labels or values. */
  select(ref: string, values: string | string[]): Promise<void> {
    return this.act('select', ref, (hand) => hand.select([values].flat()));
  }

  setChecked(ref: string, checked: boolean): Promise<void> {
    return this.act('check', ref, (hand) => hand.setChecked(checked));
  }

  /** Presses a key on the element that has the focus, which must be offered unless the key only moves about. */
  press(key: string): Promise<void> {
    const entry: Entry = { action: 'press' };
    return this.drive(entry, async (send) => {
      const { view } = await this.observer.look(this.tabs.current);
      const focused = await view.focused();
      if (isHarmless(key, focused === 'page')) return send(() => view.page.keyboard.press(key));
      const ref = focused === 'page' ? undefined : view.refOf(focused);
      if (!ref || !suits(key, view.offered.get(ref)!)) {
        throw new Refusal('denied', 'That key is not allowed where the focus is. Use a control by its ref.');
      }
      await this.use(ref, entry, send, (hand) => hand.press(key));
    });
  }

  navigate(url: string): Promise<void> {
    return this.drive({ action: 'navigate', url }, async (send) => {
      const { allowed, reason } = this.destinations.permits(url);
      if (!allowed) throw new Refusal('navigation', `Not opened: ${reason}.`);
      const { href } = new URL(url);
      if (
        !this.defense.urls.includes(href) &&
        href !== this.tabs.current.url() &&
        this.addresses.withholds(new URL(url))
      ) {
        throw new Refusal('navigation', 'Not opened: the task does not call for that address.');
      }
      await this.load(send, (page) => page.goto(href, { waitUntil: 'domcontentloaded' }));
    });
  }

  goBack(): Promise<void> {
    return this.drive({ action: 'back' }, (send) =>
      this.load(send, (page) => page.goBack({ waitUntil: 'domcontentloaded' })),
    );
  }

  /** Dialogs are dismissed. This accepts instead a confirmation that the next action raises. */
  confirmNext(accept = true): void {
    this.confirmsNext = accept;
  }

  /** Opens a blank tab, or selects or closes one by its index in `tabs.pages`. */
  tab(action: 'new' | 'select' | 'close', index?: number): Promise<void> {
    return this.turns.take({ action: `${action} tab` }, async () => {
      const { tabs } = this;
      tabs.driven = true;
      const page =
        action === 'new'
          ? await tabs.current.context().newPage()
          : index === undefined
            ? tabs.current
            : tabs.pages[index];
      if (!page) throw new Refusal('not_offered', `There is no tab ${index}.`);
      if (action === 'new') await tabs.adopt(page);
      if (action === 'close') await page.close();
      else tabs.current = page;
    });
  }

  /** Stops policing. The pages stay open. */
  release(): Promise<void> {
    return this.tabs.stop();
  }

  private act(action: string, ref: string, work: (hand: Hand) => Promise<void>): Promise<void> {
    const entry: Entry = { action, ref };
    return this.drive(entry, (send) => this.use(ref, entry, send, work));
  }

  private async use(ref: string, entry: Entry, send: Send, work: (hand: Hand) => Promise<void>): Promise<void> {
    const { shown } = this;
    const control = shown?.page === this.tabs.current ? shown.offered.get(ref) : undefined;
    if (!shown || !control) {
      throw new Refusal('not_offered', 'The latest observation of this tab offers no such ref. Use one that it shows.');
    }
    await withTripwire(shown, control, async () => {
      const { view, confinement } = await this.observer.look(shown.page);
      const now = view.offered.get(ref);
      if (!now || fingerprint(now, view.snapshot) !== fingerprint(control, shown.snapshot)) throw stale();
      const { selector, gate } = confinement.controls.find((decided) => decided.ref === ref)!;
      Object.assign(entry, { ref, selector, reason: gate?.reason, url: view.snapshot.url });
      await work(new Hand(view, now, send, () => this.destinations.grant(...targetReader(view.snapshot)(now))));
    });
  }

  private async load(send: Send, go: (page: Page) => Promise<unknown>): Promise<void> {
    this.stoppedLoad = undefined;
    await send(() => go(this.tabs.current)).catch((cause) => {
      if (this.stoppedLoad) throw new Refusal('navigation', this.stoppedLoad);
      const code = /net::ERR_[A-Z_]+/.exec(messageOf(cause))?.[0];
      throw code ? new Refusal('failed', `The page did not load (${code}).`, { cause }) : cause;
    });
  }

  private drive(entry: Entry, work: (send: Send) => Promise<void>): Promise<void> {
    const { tabs } = this;
    return this.turns.take(
      entry,
      async (send) => {
        Object.assign(tabs, { acting: true, driven: true, confirming: this.confirmsNext });
        this.confirmsNext = false;
        await settled(tabs.current.context(), () => work(send));
        if (!tabs.pages.length) throw new Error('The last tab has closed or crashed.');
      },
      (refusal) => {
        tabs.acting = false;
        if (refusal?.reason === 'unknown_outcome') this.shown = undefined;
      },
    );
  }
}
