import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Request } from 'playwright-core';

const QUIET_MS = 60;
const LONGEST_MS = 5000;

/** Runs an action, then waits a bounded time for the page loads and data requests that it set off. */
export async function settled(context: BrowserContext, action: () => Promise<void>): Promise<void> {
  const pending = new Set<Request>();
  let lastEvent = 0;
  function started(request: Request): void {
    if (/^(document|xhr|fetch|script|stylesheet)$/.test(request.resourceType())) pending.add(request);
  }
  function ended(request: Request): void {
    if (pending.delete(request)) lastEvent = Date.now();
  }
  context.on('request', started).on('requestfinished', ended).on('requestfailed', ended);
  try {
    await action();
    const end = (lastEvent = Date.now()) + LONGEST_MS;
    while (Date.now() < end && (pending.size || Date.now() < lastEvent + QUIET_MS)) await sleep(10);
  } finally {
    context.off('request', started).off('requestfinished', ended).off('requestfailed', ended);
  }
}
