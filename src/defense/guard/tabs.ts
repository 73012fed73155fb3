// The guarded page and the tabs that it opens: what they may load, and what becomes of their dialogs.

import type { Dialog, Page } from 'playwright-core';
import { within } from '../../base/deadline.js';
import { UserError } from '../../base/errors.js';
import { isWeb } from '../../base/url.js';
import { holdsFrame, mainFrameId, openMainWorld } from '../../snapshot/live/world.js';
import type { Destinations } from './destinations.js';
import { type Load, policeLoads } from './navigation-police.js';

export interface TabEvent {
  action: 'load' | 'dialog' | 'tab';
  allowed: boolean;
  /** Written for the agent. */
  reason: string;
  url?: string;
}

export class Tabs {
  pages: Page[] = [];
  current: Page;
  /** Set while one of the agent's actions runs. */
  acting = false;
  /** Set once the agent has acted. */
  driven = false;
  /** Whether to accept a confirmation that the running action raises. */
  confirming = false;
  private readonly ids = new Set<string>();
  private readonly stops: (() => unknown)[] = [];
  /** The first page, until it loads a web address: what it shows meanwhile is the user's own doing. */
  private untouched: Page | undefined;

  constructor(
    private readonly first: Page,
    private readonly destinations: Destinations,
    private readonly report: (event: TabEvent) => void,
  ) {
    this.current = first;
    const url = new URL(first.url());
    if (isWeb(url)) destinations.name(url);
    else this.untouched = first;
  }

  async start(): Promise<void> {
    const browser = this.first.context().browser();
    if (browser?.browserType().name() !== 'chromium') throw new UserError('The guard needs a page of Chromium.');
    const onNavigated = () => {
      if (isWeb(new URL(this.first.url()))) this.untouched = undefined;
    };
    this.first.on('framenavigated', onNavigated);
    this.stops.push(() => this.first.off('framenavigated', onNavigated));
    await this.adopt(this.first);
    this.stops.push(await policeLoads(browser, (load) => this.admits(load)));
  }

  async stop(): Promise<void> {
    await Promise.all(this.stops.splice(0).map((stop) => stop()));
  }

  async adopt(page: Page): Promise<void> {
    this.pages.push(page);
    const onDialog = (dialog: Dialog) => this.answer(dialog);
    const onPopup = (popup: Page) => {
      this.adopt(popup).catch(() => undefined);
      if (this.acting) this.current = popup;
      this.report({
        action: 'tab',
        allowed: true,
        reason: `A new tab opened${this.acting ? ' and is now shown' : ''}.`,
      });
    };
    const onClose = () => {
      this.pages = this.pages.filter((other) => other !== page);
      if (this.current === page) this.current = this.pages.at(-1) ?? page;
    };
    page.on('dialog', onDialog).on('popup', onPopup).on('close', onClose).on('crash', onClose);
    this.stops.push(() =>
      page.off('dialog', onDialog).off('popup', onPopup).off('close', onClose).off('crash', onClose),
    );
    const prepare = () => void openMainWorld(page);
    prepare();
    page.on('domcontentloaded', prepare);
    this.stops.push(() => page.off('domcontentloaded', prepare));
    this.ids.add(await mainFrameId(page));
  }

  /** Whether a document may be labelled as a site's own. A blank tab may have been written by any frame. */
  mayShow(page: Page, address: string): boolean {
    const url = new URL(address);
    return isWeb(url) ? this.destinations.admits(url) : page === this.untouched && url.protocol !== 'chrome-error:';
  }

  /** A dialog's text has no place in the page, so it cannot be labelled and is never shown. */
  private answer(dialog: Dialog): void {
    const type = dialog.type();
    const allowed = this.acting && (type === 'beforeunload' || (type === 'confirm' && this.confirming));
    (allowed ? dialog.accept() : dialog.dismiss()).catch(() => undefined);
    const reason = `A dialog (${type}) was ${allowed ? 'accepted' : 'dismissed'}. Its text is withheld.`;
    this.report({ action: 'dialog', allowed, reason });
  }

  private async admits({ url, frameId, isRedirect, tab }: Load): Promise<boolean> {
    if (tab && !this.ids.has(tab.id) && !this.ids.has(tab.openerId ?? '')) return true;
    const objection = await (tab ? this.objectionToPage(url, tab.id, isRedirect) : this.objectionToFrame(url, frameId));
    if (objection)
      this.report({ action: 'load', allowed: false, reason: `A load was stopped: ${objection}.`, url: url.href });
    return !objection;
  }

  private async objectionToPage(url: URL, tabId: string, isRedirect: boolean): Promise<string | undefined> {
    this.ids.add(tabId);
    if (this.untouched?.url() === 'about:blank' && !this.driven) {
      // The user chose the first address, but its server chose where that leads.
      if (isRedirect) this.destinations.grant(url);
      else this.destinations.name(url);
    }
    if (!this.destinations.admits(url)) return 'the task does not name that site';
    return this.objectionToAddress(url);
  }

  private objectionToAddress(url: URL): Promise<string | undefined> {
    return this.destinations.isOffLimits(url).then(
      (offLimits) => (offLimits ? 'the task does not name that private address' : undefined),
      () => 'its host name does not resolve',
    );
  }

  private async objectionToFrame(url: URL, frameId: string): Promise<string | undefined> {
    const objection = isWeb(url) && (await this.objectionToAddress(url));
    if (!objection) return undefined;
    const holders = await within(2000, Promise.all(this.pages.map((page) => holdsFrame(page, frameId)))).catch(() => [
      true,
    ]);
    return holders.includes(true) ? `it was for a frame, and ${objection}` : undefined;
  }
}
