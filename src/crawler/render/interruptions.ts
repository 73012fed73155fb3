// What a page asks of its reader. Each request is turned down and counted.

import type { CDPSession, Page } from 'playwright-core';
import { ignore } from '../../base/errors.js';

export class Interruptions {
  readonly counts: Record<string, number> = {};

  note(kind: string, times = 1): undefined {
    if (times > 0) this.counts[kind] = (this.counts[kind] ?? 0) + times;
  }

  async attach(page: Page, session: CDPSession): Promise<void> {
    page.on('dialog', (dialog) => {
      this.note(dialog.type());
      dialog.dismiss().catch(ignore);
    });
    page.on('download', () => this.note('download'));
    // The headless shell opens no window at all; the full browser does.
    session.on('Page.windowOpen', () => this.note('popup'));
    page.context().on('page', (popup) => popup.close().catch(ignore));
    await session.send('Page.enable');
  }
}
