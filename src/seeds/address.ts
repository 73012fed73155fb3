import type { Seed } from './seed.js';

// A name needs a dot and a last label that is no number: `URL` would read "1.000" as an IPv4 address.
const BARE_HOST =
  /^(?:(?:[^\s./:@?#]+[.。])+[^\s\d./:@?#][^\s./:@?#]+\.?|localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:.]+\])(?::\d+)?(?:[/?#]|$)/i;
const WEB_HOST = /^(?:[a-z\d][\w-]{0,62}(?:\.[a-z\d][\w-]{0,62})*|\[.*\])$/;
// Most lines of a large list, which need no URL parser.
const PLAIN_DOMAIN = /^(?:(?!xn--)[a-z\d][a-z\d-]{0,62}\.){1,3}[a-z]{2,24}$/;

/** The seed that a domain or an http(s) URL names; undefined for anything else, and for a URL with a password. */
export function parseAddress(text: string): Seed | undefined {
  if (PLAIN_DOMAIN.test(text)) return { url: `https://${text}/`, bare: true };
  const bare = !/^https?:\/\/[^/]/i.test(text);
  if (bare && !BARE_HOST.test(text)) return undefined;
  const url = URL.parse(bare ? `https://${text}` : text);
  // A space may stand in a path; before another address it parts two of them.
  if (!url || url.username || url.password || /\t|[\s,;]https?:\/\//i.test(text.replace(/\?.*/, ''))) return undefined;
  if (url.hostname.endsWith('.')) url.hostname = url.hostname.slice(0, -1);
  if (url.hostname.length > 253 || !WEB_HOST.test(url.hostname)) return undefined;
  url.hash = '';
  return bare ? { url: url.href, bare } : { url: url.href };
}

/** The shortest text that `parseAddress` reads back as this seed. */
export const addressOf = ({ url, bare }: Seed): string =>
  bare ? url.replace(/^https:\/\//, '').replace(/^([^/]*)\/$/, '$1') : url;
