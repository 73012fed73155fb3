// One page in one context: open it, wait for it, answer its banner, capture it.

import type { BrowserContext, Page } from 'playwright-core';
import { capturePage, type LiveCapture } from '../../snapshot/live/capture.js';
import { mainTarget } from '../../snapshot/live/world.js';
import { VIEWPORT } from '../../snapshot/media.js';
import { MAX_PAGE_BYTES, PageLimitError, type Snapshot } from '../../snapshot/model.js';
import { treeToJson } from '../../snapshot/tree-json.js';
import { LoadError } from '../failure.js';
import type { Loaded } from '../loader.js';
import { publicUrl, type RenderSettings } from '../settings.js';
import { Certificates } from './certificates.js';
import { answerBanners, type ConsentAnswer, mayHaveBanner } from './consent.js';
import { Interruptions } from './interruptions.js';
import { type Handover, Navigation, type NavigationParts } from './navigation.js';
import { type Settled, Settling } from './settle.js';

const TALLEST_SCREENSHOT = 10_000;
/** A banner may lead to a second one with the choices. */
const MOST_CONSENT_ROUNDS = 2;
const MOST_LISTED_FRAMES = 50;

type TabSettings = RenderSettings & { timeoutMs: number };

export class Tab {
  private readonly interruptions = new Interruptions();
  private readonly certificates = new Certificates();
  private readonly navigation: Navigation;
  private readonly consent: ConsentAnswer[] = [];

  constructor(
    private readonly url: URL,
    first: Handover,
    parts: Omit<NavigationParts, 'interruptions'>,
    private readonly settings: TabSettings,
  ) {
    this.navigation = new Navigation(url, first, { ...parts, interruptions: this.interruptions });
  }

  async render(context: BrowserContext): Promise<Loaded> {
    const page = await context.newPage();
    const crashed = new Promise<never>((_, reject) => {
      page.on('crash', () =>
        reject(new LoadError('crashed', 'The renderer crashed or ran out of memory.', { tries: 2 })),
      );
    });
    return Promise.race([this.navigation.ended, crashed, this.read(page)]);
  }

  private async read(page: Page): Promise<Loaded> {
    const { navigation, interruptions, certificates, consent, settings } = this;
    const settling = new Settling(page, settings);
    const { session, frameId } = await mainTarget(page);
    certificates.attach(page);
    await Promise.all([navigation.attach(session, frameId), interruptions.attach(page, session), settling.attach()]);
    const { errorText } = await session.send('Page.navigate', { url: publicUrl(this.url) + this.url.hash });
    if (errorText) throw new LoadError('unreadable', `The browser refused the page: ${errorText}`);

    let { snapshot, unreadFrames, ...settled } = await this.capture(page, settling);
    for (let round = 0; settings.consent !== 'ignore' && round < MOST_CONSENT_ROUNDS; round++) {
      const answers = mayHaveBanner(snapshot) ? await answerBanners(page, settings.consent, consent) : [];
      if (!answers.length) break;
      consent.push(...answers);
      ({ snapshot, unreadFrames, ...settled } = await this.capture(page, settling));
    }
    if (!snapshot.url?.startsWith('http')) {
      throw new LoadError('not_content', `The page replaced itself with ${snapshot.url?.split(':')[0]}: content.`);
    }
    certificates.check(new URL(snapshot.url));

    interruptions.note('permission', settled.permissionRequests);
    const unread = unreadFrames
      .slice(0, MOST_LISTED_FRAMES)
      .map((frame) => ({ ...frame, url: frame.url.slice(0, 200) }));
    const screenshot = settings.screenshots ? await this.screenshot(page) : undefined;
    return {
      status: navigation.status,
      followed: navigation.followed,
      body: { format: 'tree', bytes: treeBytes(snapshot) },
      details: {
        ...(settled.unsettled && { unsettled: settled.unsettled }),
        ...(settled.screens && { scrolled_screens: settled.screens }),
        ...(unread.length && { unread_frames: unread }),
        ...(certificates.hosts.length && { bad_certificates: certificates.hosts }),
        ...(settings.screenshots && !screenshot && { screenshot_failed: true }),
        ...(consent.length && { consent }),
        ...(Object.keys(interruptions.counts).length && { declined: interruptions.counts }),
      },
      screenshot,
    };
  }

  /** Starts again if the page sets off for another document meanwhile. */
  private async capture(page: Page, settling: Settling): Promise<LiveCapture & Settled> {
    const { timeoutMs } = this.settings;
    for (let again = 0; ; again++) {
      let begun = this.navigation.begun;
      const moved = () => this.navigation.begun !== begun && again < 3;
      try {
        const settled = await settling.wait();
        begun = this.navigation.begun;
        const captured = await capturePage(page, { timeoutMs });
        if (!moved()) return { ...captured, ...settled };
      } catch (error) {
        if (!moved()) throw error;
      }
    }
  }

  /** A page that was measured is not lost for want of its picture. */
  private screenshot(page: Page): Promise<Uint8Array | undefined> {
    const clip = { x: 0, y: 0, width: VIEWPORT.width, height: TALLEST_SCREENSHOT };
    return page.screenshot({ fullPage: true, clip, timeout: this.settings.timeoutMs }).catch(() => undefined);
  }
}

/** A capture counts each distinct string once, so a page that repeats a long one is weighed here. */
function treeBytes({ root, elements }: Snapshot): Uint8Array {
  let characters = 0;
  for (const { attributes, children, facts } of elements) {
    characters += facts?.value?.length ?? 0;
    for (const { name, value } of attributes) characters += name.length + value.length;
    for (const child of children) characters += child.tag === null ? child.text.length : child.tag.length;
  }
  if (characters > MAX_PAGE_BYTES) {
    throw new PageLimitError('too_large', `The rendered page is over ${MAX_PAGE_BYTES / 2 ** 20} MiB.`);
  }
  return new TextEncoder().encode(treeToJson(root));
}
