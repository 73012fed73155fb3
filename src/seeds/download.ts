// Requests to the services that publish lists and archives.

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../base/errors.js';
import { VERSION } from '../base/package.js';
import { retryAfterMs } from '../base/retry-after.js';
import { isWeb } from '../base/url.js';

interface DownloadOptions {
  /** First and last byte. The answer must be that range and nothing else. */
  range?: [number, number];
  /** The wait before the first retry; it doubles each time. */
  backoffMs?: number;
  signal?: AbortSignal;
}

const MOST_TRIES = 6;
const DEADLINE_MS = 300_000;
const LONGEST_WAIT_MS = 120_000;

/** The body, or undefined for a 404. Retries what may pass, then throws a `UserError`. */
export async function download(
  url: string,
  { range, backoffMs = 1000, signal }: DownloadOptions = {},
): Promise<Buffer | undefined> {
  if (!isWeb(URL.parse(url))) throw new UserError(`${url} is not an http(s) URL.`);
  const headers = { 'user-agent': `Prismata/${VERSION}`, ...(range && { range: `bytes=${range.join('-')}` }) };
  for (let tries = 1; ; tries++) {
    let waitMs = backoffMs * 2 ** (tries - 1);
    let fault: string;
    try {
      const deadline = AbortSignal.timeout(DEADLINE_MS);
      const response = await fetch(url, { headers, signal: signal ? AbortSignal.any([signal, deadline]) : deadline });
      const { status } = response;
      if (status === (range ? 206 : 200)) return Buffer.from(await response.arrayBuffer());
      await response.body?.cancel();
      if (status === 404) return undefined;
      fault = status === 200 ? 'the server ignores byte ranges' : `HTTP ${status}`;
      const passing = status === 429 || status >= 500;
      waitMs = passing
        ? Math.max(waitMs, retryAfterMs(response.headers.get('retry-after') ?? '') ?? 0)
        : Number.POSITIVE_INFINITY;
    } catch (error) {
      signal?.throwIfAborted();
      fault = messageOf((error as Error).cause ?? error);
    }
    if (tries === MOST_TRIES || waitMs > LONGEST_WAIT_MS)
      throw new UserError(`Cannot download ${url}: ${fault}. Check the address, or run the command again later.`);
    await sleep(waitMs, undefined, { signal });
  }
}

/** For an address that must exist; `hint` says what a 404 means. */
export async function downloadExisting(url: string, hint: string, options?: DownloadOptions): Promise<Buffer> {
  const bytes = await download(url, options);
  if (!bytes) throw new UserError(`${url} does not exist. ${hint}`);
  return bytes;
}

export const below = (base: string, path: string): string => `${base.replace(/\/+$/, '')}/${path}`;
