// Stops a page load before its request leaves. It listens on the whole browser: only there does one see each redirect,
// and the first request of a new tab.

import type { Browser, CDPSession } from 'playwright-core';

export interface Load {
  url: URL;
  frameId: string;
  isRedirect: boolean;
  /** Set when the frame is a tab's main one. */
  tab?: { id: string; openerId?: string; blank: boolean };
}

/** Returns the function that ends the watch. A load for which `admits` throws is stopped. */
export async function policeLoads(
  browser: Browser,
  admits: (load: Load) => Promise<boolean>,
): Promise<() => Promise<void>> {
  const session = await browser.newBrowserCDPSession();
  async function decide(requestId: string, frameId: string, url: string, isRedirect: boolean): Promise<void> {
    const tab = await tabOf(session, frameId);
    if (await admits({ url: new URL(url), frameId, isRedirect, tab }).catch(() => false)) {
      await session.send('Fetch.continueRequest', { requestId });
      return;
    }
    // Unlike other failures, this one leaves the present page in place.
    await session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    if (tab?.openerId && tab.blank) await session.send('Target.closeTarget', { targetId: tab.id });
  }
  // The request is gone if its tab closed meanwhile.
  session.on('Fetch.requestPaused', ({ requestId, frameId, request, redirectedRequestId }) =>
    decide(requestId, frameId, request.url, redirectedRequestId !== undefined).catch(() => undefined),
  );
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  return () => session.detach().catch(() => undefined);
}

async function tabOf(session: CDPSession, frameId: string): Promise<Load['tab']> {
  // A tab has the id of its main frame. Most other frames are no target at all.
  const info = (await session.send('Target.getTargetInfo', { targetId: frameId }).catch(() => undefined))?.targetInfo;
  if (info?.type !== 'page') return undefined;
  return { id: frameId, openerId: info.openerId, blank: info.url === '' || info.url === 'about:blank' };
}
