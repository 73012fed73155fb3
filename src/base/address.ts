import ipaddr from 'ipaddr.js';

/** A host name's addresses. */
export type Resolver = (hostname: string) => Promise<string[]>;

export const isLocalName = (hostname: string): boolean => /(^|\.)localhost\.?$/.test(hostname);

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  // On a network with IPv6 alone, an IPv4 site appears under the NAT64 prefix.
  if (parsed.range() === 'rfc6052') return ipaddr.fromByteArray(parsed.toByteArray().slice(12)).range() === 'unicast';
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.toByteArray()[0]! >> 5 === 1);
}

/** Whether the URL alone, with no look-up, shows a private address. */
export function isPrivateHost({ hostname }: URL): boolean {
  if (hostname.startsWith('[')) return !isPublicAddress(hostname.slice(1, -1));
  return /^[\d.]+$/.test(hostname) ? !isPublicAddress(hostname) : isLocalName(hostname);
}
