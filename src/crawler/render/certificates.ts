// Node checks the certificate of a document, and Chromium those of all else, each against its own authorities.

import type { Page } from 'playwright-core';
import { LoadError } from '../failure.js';

const MOST_LISTED = 20;

/** The certificates that the browser refused. */
export class Certificates {
  private readonly errorByOrigin = new Map<string, string>();

  attach(page: Page): void {
    page.on('requestfailed', (request) => {
      const error = /ERR_CERT\w+/.exec(request.failure()?.errorText ?? '')?.[0];
      if (error) this.errorByOrigin.set(new URL(request.url()).origin, error);
    });
  }

  get hosts(): string[] {
    return [...this.errorByOrigin.keys()].slice(0, MOST_LISTED).map((origin) => new URL(origin).host);
  }

  /** A page that went without its own scripts would pass for one with no third-party content. */
  check({ origin }: URL): void {
    const error = this.errorByOrigin.get(origin);
    if (!error) return;
    const fix = "If its authority is your own, add it to Chromium's store too: see docs/rendering.md.";
    throw new LoadError('tls_error', `${error}: Node accepts the certificate of ${origin}, but not Chromium. ${fix}`);
  }
}
