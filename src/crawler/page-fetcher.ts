// From an address to a capture: each hop passes the guard, robots.txt and the host's gate, and is tried a few times.

import { quoted } from '../base/text.js';
import type { Seed } from '../seeds/seed.js';
import type { Capture } from '../store/capture.js';
import type { AddressGuard } from './address-guard.js';
import { LoadError, statusFailure } from './failure.js';
import { type HostGate, LONGEST_REST_MS } from './host-gate.js';
import type { Loaded, Loader } from './loader.js';
import type { NetworkWatch } from './network-watch.js';
import type { Robots } from './robots.js';
import { publicUrl } from './settings.js';

export const MOST_REDIRECTS = 10;
const FIRST_BACKOFF_MS = 1000;

interface FetcherParts {
  loader: Loader;
  guard: AddressGuard;
  robots: Robots;
  gate: HostGate;
  network: NetworkWatch;
  delayMs: number;
  signal: AbortSignal;
}

export class PageFetcher {
  constructor(private readonly parts: FetcherParts) {}

  /** A page's failure is an outcome. This throws only what stops the crawl. With a `foregone` failure, nothing is fetched. */
  async capture({ url, bare }: Pick<Seed, 'url' | 'bare'>, foregone?: LoadError): Promise<Capture> {
    const chain = [new URL(url)];
    const result = foregone ?? (await this.follow(chain, bare).catch(asFailure));
    const failure = result instanceof LoadError ? result : undefined;
    const loaded = result instanceof LoadError ? result.facts.loaded : result;
    const addresses = [...chain, ...(loaded?.followed ?? [])].map(publicUrl);
    const details = {
      ...loaded?.details,
      ...(addresses.length > 1 && { redirects: addresses }),
      ...(failure?.facts.deferredUntil && { deferred_until: failure.facts.deferredUntil }),
    };
    return {
      url: publicUrl(url),
      // A page that was never reached stays with its seed's site.
      finalUrl: loaded && addresses.at(-1),
      mode: this.parts.loader.mode,
      source: 'crawl',
      capturedAt: new Date().toISOString(),
      outcome: failure?.outcome ?? 'ok',
      reason: failure?.message,
      status: loaded?.status,
      body: loaded?.body,
      screenshot: loaded?.screenshot,
      details: Object.keys(details).length ? details : undefined,
    };
  }

  /** Adds each address to `chain` as it is tried. */
  private async follow(chain: URL[], bare = false): Promise<Loaded> {
    let loaded = await (bare ? this.loadEitherScheme(chain) : this.load(chain[0]!));
    while (loaded.location !== undefined) {
      chain.push(...(loaded.followed ?? []).map((address) => new URL(address)));
      const [from, to] = [chain.at(-1)!, URL.parse(loaded.location, chain.at(-1)!.href)];
      if (!to) throw new LoadError('http_error', `It redirects to ${quoted(loaded.location)}, which is no address.`);
      if (chain.length > MOST_REDIRECTS) {
        throw new LoadError('too_many_redirects', `It still redirects after ${MOST_REDIRECTS} hops.`);
      }
      // Credentials stay with their origin.
      to.username = to.origin === from.origin ? from.username : '';
      to.password = to.origin === from.origin ? from.password : '';
      chain.push(to);
      loaded = await this.load(to);
    }
    return loaded;
  }

  /** https, or http where https cannot be reached. */
  private async loadEitherScheme(chain: URL[]): Promise<Loaded> {
    const rest = chain[0]!.href.replace(/^https?/, '');
    const unreachable = ({ outcome, facts }: LoadError) => outcome === 'tls_error' || facts.silent !== undefined;
    const secure = await this.load((chain[0] = new URL(`https${rest}`)), unreachable).catch(asFailure);
    if (!(secure instanceof LoadError)) return secure;
    if (!unreachable(secure)) throw secure;
    return this.load((chain[0] = new URL(`http${rest}`))).catch((error) => {
      throw secure.outcome === 'tls_error' && unreachable(asFailure(error)) ? secure : error;
    });
  }

  private async load(url: URL, givesUp?: (failure: LoadError) => boolean): Promise<Loaded> {
    const { guard, gate, network, signal } = this.parts;
    guard.check(url);
    for (let tries = 1; ; ) {
      const leave = await gate.enter(url.host, signal);
      const { result, restMs } = await this.turn(url).catch(async (error) => {
        await leave(0, false);
        throw error;
      });
      if (!(result instanceof LoadError)) {
        await leave(restMs, false);
        return result;
      }
      const { waitMs, tries: allowed = 1 } = result.facts;
      const abandoned = givesUp?.(result);
      const backoffMs = allowed > 1 && !abandoned ? FIRST_BACKOFF_MS * 2 ** (tries - 1) : 0;
      await leave(Math.max(restMs, waitMs ?? backoffMs), waitMs !== undefined);
      if (abandoned) throw result;
      // After a very long wait has been asked for, the gate defers the page.
      if ((waitMs ?? 0) > LONGEST_REST_MS + FIRST_BACKOFF_MS || (await network.excuses(url, result))) continue;
      if (tries++ >= allowed) throw result;
    }
  }

  /** One try, and the rest that the host has earned by it. */
  private async turn(url: URL): Promise<{ result: Loaded | LoadError; restMs: number }> {
    const { loader, robots, delayMs, signal } = this.parts;
    let restMs = 0;
    try {
      signal.throwIfAborted();
      restMs = Math.max(delayMs, await robots.admit(url));
      const loaded = await loader.load(url, this.admit);
      return { result: statusFailure(loaded) ?? loaded, restMs: loaded.location === undefined ? restMs : 0 };
    } catch (error) {
      // Stopping breaks the requests in flight, which is no fault of their pages.
      signal.throwIfAborted();
      return { result: asFailure(error), restMs };
    }
  }

  private readonly admit = async (url: URL): Promise<unknown> => {
    this.parts.guard.check(url);
    return this.parts.robots.admit(url);
  };
}

function asFailure(error: unknown): LoadError {
  if (error instanceof LoadError) return error;
  throw error;
}
