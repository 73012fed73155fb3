// Lends out fresh contexts, a few at a time, from a Chromium that is replaced when it is old, dead or stuck.

import type { Browser, BrowserContext, BrowserContextOptions, LaunchOptions } from 'playwright-core';
import { within } from '../../base/deadline.js';
import { launchChromium } from '../../snapshot/live/chromium.js';
import type { RenderSettings } from '../settings.js';

const CLOSE_MS = 10_000;

const SWITCHES = [
  // Nothing leaves but through a relay.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--block-new-web-contents',
  '--deny-permission-prompts',
  '--autoplay-policy=user-gesture-required',
  '--js-flags=--max-old-space-size=1024',
  // A context holds one page and no secret, so its frames can share a process.
  '--disable-site-isolation-trials',
  '--disable-gpu',
];

interface Generation {
  browser: Promise<Browser>;
  /** Contexts that it has lent in all, and that are still out. */
  lent: number;
  out: number;
}

export class Browsers {
  private readonly running = new Set<Generation>();
  private current: Generation | undefined;
  private readonly waiting: (() => void)[] = [];
  private free: number;
  private closed = false;
  // Chromium has no sandbox for root.
  private sandbox = process.getuid?.() !== 0;

  constructor(
    private readonly settings: RenderSettings,
    private readonly onNotice?: (message: string) => void,
  ) {
    this.free = settings.tabs;
  }

  /** Starts the browser, or throws a UserError that says how to get one. */
  async version(): Promise<string> {
    return (await this.generation().browser).version();
  }

  /** Runs `work` once a tab is free. */
  async inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.free-- <= 0) await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await work();
    } finally {
      this.free++;
      this.waiting.shift()?.();
    }
  }

  /** Closing the context ends its renderer, and with it whatever `work` still waits for. */
  async withContext<T>(options: BrowserContextOptions, work: (context: BrowserContext) => Promise<T>): Promise<T> {
    const generation = this.generation();
    generation.out++;
    if (++generation.lent >= this.settings.pagesPerBrowser) this.retire(generation);
    const opening = generation.browser.then((browser) => within(3 * CLOSE_MS, browser.newContext(options)));
    try {
      return await work(await opening);
    } finally {
      const closing = opening.then((context) => within(CLOSE_MS, context.close()));
      await closing.catch(() => this.retire(generation));
      if (--generation.out === 0 && generation !== this.current) await this.stop(generation);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.running].map((generation) => this.stop(generation)));
  }

  private generation(): Generation {
    if (this.closed) throw new Error('The browser is closed.');
    if (this.current) return this.current;
    const generation = { browser: this.launch(), lent: 0, out: 0 };
    const retire = () => this.retire(generation);
    generation.browser.then((browser) => browser.on('disconnected', retire), retire);
    this.running.add(generation);
    return (this.current = generation);
  }

  private retire(generation: Generation): void {
    if (this.current === generation) this.current = undefined;
  }

  private async stop(generation: Generation): Promise<void> {
    await generation.browser.then((browser) => browser.close()).catch(() => undefined);
    this.running.delete(generation);
  }

  private async launch(): Promise<Browser> {
    const { screenshots } = this.settings;
    const options: LaunchOptions = {
      args: [
        ...SWITCHES,
        `--blink-settings=lazyLoadEnabled=false,imagesEnabled=${screenshots}`,
        ...(screenshots ? [] : ['--disable-remote-fonts']),
      ],
      // The caller saves its work and then closes. If it is killed, Chromium quits as its pipe breaks.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    };
    if (!this.sandbox) return launchChromium(options);
    return launchChromium({ ...options, chromiumSandbox: true }).catch(async () => {
      const browser = await launchChromium(options);
      this.sandbox = false;
      this.onNotice?.("This system does not allow Chromium's sandbox, so pages run without it.");
      return browser;
    });
  }
}
