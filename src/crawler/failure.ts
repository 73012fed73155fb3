// Why a page did not load, and whether another try could help.

import { messageOf, UserError } from '../base/errors.js';
import { retryAfterMs } from '../base/retry-after.js';
import type { Outcome } from '../store/capture.js';
import type { Loaded } from './loader.js';

interface FailureFacts {
  /** How many tries the page gets in all. The default is one. */
  tries?: number;
  /** Nothing came back, so the fault may lie in our own network; with `proxy`, it does. */
  silent?: 'host' | 'proxy';
  /** How long the host asked us to stay away. */
  waitMs?: number;
  /** The page is due again at this time, in ISO 8601. */
  deferredUntil?: string;
  /** The response, which is stored with the failure. */
  loaded?: Loaded;
}

/** Becomes the page's outcome. Any other error stops the crawl. */
export class LoadError extends Error {
  constructor(
    readonly outcome: Exclude<Outcome, 'ok'>,
    reason: string,
    readonly facts: FailureFacts = {},
  ) {
    super(reason);
  }
}

export const MOST_TRIES = 3;

const DNS_CODE = /^(ENOTFOUND|ENODATA|EAI_\w+|ESERVFAIL|ETIMEOUT)$/;
const TLS_CODE = /CERT|^ERR_(TLS|SSL)_|^UNABLE_TO_|^EPROTO$|^UND_ERR_PRX_TLS$/;

/** Names the failure of a request that got no response. */
export function connectionFailure(error: Error, proxied: boolean): Error {
  if (error instanceof LoadError || error instanceof UserError) return error;
  const cause: NodeJS.ErrnoException = error instanceof AggregateError ? error.errors[0] : error;
  const { code = '', syscall } = cause;
  const reason = messageOf(cause).trim();
  const timedOut = code === 'UND_ERR_CONNECT_TIMEOUT' || code === 'ETIMEDOUT';
  if (proxied && (syscall === 'connect' || syscall === 'getaddrinfo')) {
    return new LoadError('connection_error', `The proxy is unreachable: ${reason}`, { tries: 2, silent: 'proxy' });
  }
  if (TLS_CODE.test(code)) return new LoadError('tls_error', `${code}: ${reason}`);
  if (DNS_CODE.test(code)) return new LoadError('dns_error', reason, { tries: 2, silent: 'host' });
  if (timedOut) return new LoadError('timeout', reason, { tries: 2, silent: 'host' });
  return new LoadError('connection_error', reason, { tries: MOST_TRIES, silent: 'host' });
}

/** The failure that a status stands for; undefined for a page or a redirect. */
export function statusFailure(loaded: Loaded): LoadError | undefined {
  const { status, location } = loaded;
  if (location !== undefined || (status >= 200 && status <= 203)) return undefined;
  const reason = `HTTP ${status}`;
  const waitMs = status === 429 || status === 503 ? retryAfterMs(loaded.retryAfter) : undefined;
  if (status === 429 || waitMs !== undefined) {
    return new LoadError('rate_limited', reason, { tries: MOST_TRIES, waitMs, loaded });
  }
  if (status === 401 || status === 403 || status === 451) return new LoadError('blocked', reason, { loaded });
  const passing = status === 408 || (status >= 500 && status < 600);
  return new LoadError('http_error', reason, { tries: passing ? MOST_TRIES : 1, loaded });
}
