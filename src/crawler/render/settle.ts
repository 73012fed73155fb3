// Waits until a page has nothing more to show: no request in flight, no timer about to fire, no screen left to scroll.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'playwright-core';
import { within } from '../../base/deadline.js';
import { checkLimits } from '../../snapshot/model.js';
import { LoadError } from '../failure.js';
import { type Activity, installWatcher } from './watcher.js';

const KEY = 'prismata.watcher';
const WATCHER = `window[Symbol.for('${KEY}')]`;
/** A timer is awaited if it is due within this long of the page's last growth. */
const HORIZON_MS = 2500;
const MOST_SCREENS = 40;
const POLL_MS = 100;
const FRAME_ANSWER_MS = 1000;
/** Streams never finish, so they get a moment for their first messages. */
const STREAM_MS = 1000;
const UNAWAITED = new Set(['image', 'font', 'media', 'ping', 'manifest', 'texttrack', 'eventsource']);

export interface Settled {
  /** What was still going on when the wait ended. */
  unsettled?: Activity['awaited'] | 'requests';
  screens: number;
  permissionRequests: number;
}

export const framesOf = (page: Page): Frame[] =>
  page.frames().filter((frame) => !frame.url().startsWith('chrome-error:'));

export class Settling {
  private readonly inFlight = new Set<object>();
  private requests = 0;
  private streamsUntil = 0;
  private onIdle: (() => void) | undefined;

  constructor(
    private readonly page: Page,
    private readonly limits: { timeoutMs: number; waitMs: number },
  ) {}

  async attach(): Promise<void> {
    const { page, inFlight } = this;
    const stream = () => (this.streamsUntil = Date.now() + STREAM_MS);
    const done = (request: object) => inFlight.delete(request) && !inFlight.size && this.onIdle?.();
    page.on('request', (request) => {
      if (request.resourceType() === 'eventsource') stream();
      if (UNAWAITED.has(request.resourceType())) return;
      inFlight.add(request);
      this.requests++;
    });
    page.on('requestfinished', done).on('requestfailed', done).on('websocket', stream).on('worker', stream);
    await page.addInitScript(`(${installWatcher})('${KEY}', ${HORIZON_MS})`);
  }

  /** Throws a `DeadlineError` if the page stops answering. */
  async wait(): Promise<Settled> {
    const { timeoutMs, waitMs } = this.limits;
    const began = Date.now();
    let until: number | undefined;
    for (;;) {
      await this.idle(5 * POLL_MS);
      const [requests, wasIdle] = [this.requests, !this.inFlight.size];
      const [top, ...frames] = await this.probe();
      if (!top || top.parsing) {
        if (Date.now() - began > timeoutMs + (until ? waitMs : 0)) {
          throw new LoadError('timeout', `The document was not parsed within ${timeoutMs / 1000} s.`, { tries: 2 });
        }
      } else {
        checkLimits(0, top.elements);
        until ??= Date.now() + waitMs;
        const busy = !wasIdle || requests !== this.requests || Date.now() < this.streamsUntil;
        const awaited = busy ? 'requests' : [top, ...frames].find((frame) => frame?.awaited)?.awaited;
        if (!awaited || Date.now() >= until) return this.finish(top, frames, awaited);
        if (top.awaited === 'scrolling') continue;
      }
      if (!this.inFlight.size) await sleep(POLL_MS);
    }
  }

  private async finish(top: Activity, frames: (Activity | undefined)[], awaited: Settled['unsettled']) {
    if (top.screens) await within(this.limits.timeoutMs, this.page.evaluate(`${WATCHER}.toTop()`));
    return {
      unsettled: awaited ?? (top.endless ? 'scrolling' : undefined),
      screens: top.screens,
      permissionRequests: frames.reduce((sum, frame) => sum + (frame?.permissionRequests ?? 0), top.permissionRequests),
    } satisfies Settled;
  }

  private async idle(mostMs: number): Promise<void> {
    if (!this.inFlight.size) return;
    await within(mostMs, new Promise<void>((resolve) => (this.onIdle = resolve))).catch(() => undefined);
  }

  /** The top document first. One that is being replaced gives no answer. */
  private probe(): Promise<(Activity | undefined)[]> {
    if (this.page.isClosed()) throw new Error('The page is closed.');
    const asked = framesOf(this.page).map((frame) => {
      const answer = frame.evaluate<Activity>(`${WATCHER}.probe(${MOST_SCREENS})`).catch(() => undefined);
      if (!frame.parentFrame()) return within(this.limits.timeoutMs, answer);
      return within(FRAME_ANSWER_MS, answer).catch(() => undefined);
    });
    return Promise.all(asked);
  }
}
