import { createRequire } from 'node:module';
import { attribute, type ElementNode, type Snapshot } from './model.js';

// Importing this CommonJS package would have Node scan its whole suffix table for export names.
const { getDomain, parse }: typeof import('tldts') = createRequire(import.meta.url)('tldts');

/** The registrable domain of an address by the ICANN suffixes; its host where it has none; '' where it has no host. */
export function siteOf(url: string | URL): string {
  const host = (typeof url === 'string' ? URL.parse(url) : url)?.hostname ?? '';
  return getDomain(host) ?? host;
}

/** The address of what a frame element shows, where it is known. */
export function frameUrl(frame: ElementNode, page: Pick<Snapshot, 'url'>): URL | null {
  if (frame.facts?.frameUrl) return URL.parse(frame.facts.frameUrl);
  // Lazy loaders and consent tools keep the real address in a data attribute, or cover it with a `srcdoc`.
  const addresses = ['src', 'data', 'data-src', 'data-lazy-src']
    .map((name) => attribute(frame, name))
    .flatMap((address) => (address && URL.parse(address, page.url ?? undefined)) || []);
  return addresses.find(({ hostname }) => hostname) ?? null;
}

/** The other site whose content a frame shows; undefined for the page's own and for an unknown one. */
export function foreignSite(frame: ElementNode, page: Pick<Snapshot, 'url' | 'site'>): string | undefined {
  const url = frameUrl(frame, page);
  const site = url ? siteOf(url) : '';
  return site && site !== page.site ? site : undefined;
}

/** Who runs an address. Unlike sites, two tenants of one hosting service differ, as do two ports of a bare host. */
export const operatorOf = (url: URL): string => getDomain(url.hostname, { allowPrivateDomains: true }) ?? url.host;

export const isPublicDomain = (host: string): boolean => getDomain(host) !== null && parse(host).isIcann === true;
