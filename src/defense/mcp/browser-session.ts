import type { Browser } from 'playwright-core';
import { launchChromium } from '../../snapshot/live/chromium.js';
import { type Guard, type GuardOptions, guardPage } from '../guard/guard.js';

export interface BrowserOptions extends GuardOptions {
  readonly headed?: boolean;
  /** A file of cookies and local storage, as Playwright's `storageState` saves it. */
  readonly storageState?: string;
}

/** The server's browser. It starts when first needed, and again after it was closed or lost. */
export class BrowserSession {
  private running: Promise<{ browser: Browser; guard: Guard }> | undefined;
  private latest: Guard | undefined;

  constructor(private readonly options: BrowserOptions) {}

  async guard(): Promise<Guard> {
    const { browser, guard } = await (this.running ??= this.start());
    if (browser.isConnected() && guard.tabs.pages.length) return guard;
    await this.close();
    return this.guard();
  }

  async close(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await (await running?.catch(() => undefined))?.browser.close();
  }

  private async start() {
    const { headed, storageState } = this.options;
    let browser: Browser | undefined;
    try {
      browser = await launchChromium({ headless: !headed });
      // A service worker answers page loads where the guard cannot see them.
      const context = await browser.newContext({ storageState, acceptDownloads: false, serviceWorkers: 'block' });
      this.latest = await guardPage(await context.newPage(), this.options, this.latest);
      return { browser, guard: this.latest };
    } catch (error) {
      this.running = undefined;
      await browser?.close();
      throw error;
    }
  }
}
