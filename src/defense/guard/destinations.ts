// Where the guarded browser may go.

import { lookup } from 'node:dns/promises';
import { isPrivateHost, isPublicAddress, type Resolver } from '../../base/address.js';
import { UserError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { isWeb } from '../../base/url.js';
import type { Defense } from '../defense.js';
import type { Permission } from '../navigation.js';

const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

export function allowedUrl(address: string): URL {
  const url = URL.parse(address.includes('://') ? address : `https://${address}`);
  if (!url || !isWeb(url)) throw new UserError(`Cannot allow ${quoted(address)}: give a host or an http(s) URL.`);
  return url;
}

export class Destinations {
  /** Hosts, with their ports, that the user named or opened. Only these may be private. */
  private readonly named: Set<string>;
  /** Origins that count as the page's own: the user's, and those that a granted control led to. */
  private readonly origins = new Set<string>();

  constructor(
    private readonly defense: Defense,
    allow: readonly string[],
    private readonly resolver = systemResolver,
  ) {
    this.named = new Set(defense.hosts);
    for (const address of allow) this.name(allowedUrl(address));
  }

  name(url: URL): void {
    this.named.add(url.host);
    this.grant(url);
  }

  grant(...urls: URL[]): void {
    for (const { origin } of urls.filter(isWeb)) this.origins.add(origin);
  }

  /** Whether the agent may open this very address. */
  permits(address: string): Permission {
    return this.defense.mayNavigate(address, this.homeOf(URL.parse(address)));
  }

  /** Whether a page may lead to this site. */
  admits(url: URL): boolean {
    return isWeb(url) && this.permits(url.origin).allowed;
  }

  /** Throws if the name does not resolve. */
  async isOffLimits(url: URL): Promise<boolean> {
    if (this.named.has(url.host)) return false;
    if (isPrivateHost(url)) return true;
    const addresses = await this.resolver(url.hostname.replace(/^\[|\]$/g, ''));
    if (!addresses.length) throw new Error('The name has no address.');
    return !addresses.every(isPublicAddress);
  }

  private homeOf(url: URL | null): string | undefined {
    return url ? [...this.origins].find((origin) => this.defense.mayNavigate(url.origin, origin).allowed) : undefined;
  }
}
