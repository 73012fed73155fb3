// Keeps pages from steering requests into the user's own network.

import { promises as dns } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { isLocalName, isPrivateHost, isPublicAddress, type Resolver } from '../base/address.js';
import { isWeb } from '../base/url.js';
import { LoadError } from './failure.js';

export type { Resolver };

/** Node runs two system look-ups at a time, so a few dead names would stall a crawl: DNS is asked first. */
const resolveName: Resolver = (hostname) =>
  dns.resolve4(hostname).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code === dns.TIMEOUT || error.code === dns.SERVFAIL) throw error;
    return (await dns.lookup(hostname, { all: true })).map(({ address }) => address);
  });

/** Node drops an address for the next after 250 ms, which a distant host or a busy thread exceeds. */
const EACH_ADDRESS_MS = 2500;

const refusal = (what: string) =>
  new LoadError('refused_address', `${what} is a private address. Name it in a seed, or pass --allow-private.`);

export class AddressGuard {
  private readonly named = new Set<string>();

  constructor(private readonly options: { allowPrivate?: boolean; resolver?: Resolver } = {}) {}

  /** Allows a private address, at this port, that the user spelled out. A name that only resolves to one stays refused. */
  allow(url: URL): void {
    if (isPrivateHost(url)) this.named.add(url.host);
  }

  /** Refuses what the URL alone gives away. Behind a proxy, which resolves names itself, this is the whole check. */
  check(url: URL): void {
    if (!isWeb(url)) {
      throw new LoadError('refused_address', `Only http and https are followed, not ${url.protocol}`);
    }
    if (!this.options.allowPrivate && isPrivateHost(url) && !this.named.has(url.host)) throw refusal(url.host);
  }

  /** The addresses of a name whose URL has passed `check`. Connect to these: a second look-up may answer differently. */
  async resolve(hostname: string): Promise<string[]> {
    if (isLocalName(hostname)) return ['127.0.0.1', '::1'];
    const addresses = await (this.options.resolver ?? resolveName)(hostname);
    const refused = !this.options.allowPrivate && addresses.find((address) => !isPublicAddress(address));
    if (refused) throw refusal(`${refused}, where ${hostname} leads,`);
    return addresses;
  }

  private readonly lookup: LookupFunction = (hostname, { all }, done) => {
    this.resolve(hostname).then(
      (addresses) => {
        const found = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
        done(null, all ? found : found[0]!.address, found[0]!.family);
      },
      (error) => done(error, []),
    );
  };

  /** For a socket that is to connect to what `resolve` gives. */
  readonly socketOptions = { lookup: this.lookup, autoSelectFamilyAttemptTimeout: EACH_ADDRESS_MS };
}
