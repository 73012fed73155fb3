// Draws links to a site's inner pages. The draw depends on the links and the random seed alone, so a resumed crawl repeats it.

import { digest } from '../base/digest.js';
import { isWeb } from '../base/url.js';
import { attribute, isFrame, type Snapshot } from '../snapshot/model.js';

export interface LinkDraw {
  count: number;
  randomSeed: number;
}

const MOST_LINKS_READ = 5000;
const MOST_URL_LENGTH = 500;
const FILE =
  /\.(pdf|jpe?g|png|gif|webp|avif|svg|ico|mp[34]|webm|mov|zip|gz|rar|7z|exe|dmg|apk|docx?|xlsx?|pptx?|csv|txt|xml|json|rss|atom|ics|css|js)$/i;
// These do something, or show a form in place of content.
const ACTION =
  /[/=?&](log|sign)[-_]?(in|out|off|on|up)\b|[/=?&](register|unsubscribe|delete|add[-_]?to[-_]?cart|checkout|wp-login|wp-admin|cdn-cgi|replytocom)\b|\/(cart|feed)\/?$/i;
const TRACKING = /^(utm_\w+|fbclid|gclid|sid|phpsessid|jsessionid|sessionid)$/i;

/** Addresses of one shape, such as a calendar's days, differ only in numbers and query values. */
const shapeOf = (url: URL): string => `${url.host}${url.pathname}?${[...url.searchParams.keys()]}`.replace(/\d+/g, '0');

/** Links to the page's own host and its subdomains. Every shape of address gets one link before any gets a second. */
export function drawLinks(page: Snapshot, { count, randomSeed }: LinkDraw): string[] {
  const ranked = [...linksOf(page)]
    .map(([href, url]) => ({ href, shape: shapeOf(url), lot: digest(String(randomSeed), href) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const seen = new Map<string, number>();
  return ranked
    .map(({ href, shape }) => ({ href, round: seen.set(shape, (seen.get(shape) ?? 0) + 1).get(shape)! }))
    .sort((a, b) => a.round - b.round)
    .slice(0, count)
    .map(({ href }) => href);
}

function linksOf({ url: address, elements }: Snapshot): Map<string, URL> {
  const links = new Map<string, URL>();
  const page = new URL(address!);
  const home = `.${page.host.replace(/^www\./, '')}`;
  const baseElement = elements.find((element) => element.tag === 'base' && attribute(element, 'href'));
  const base = ((baseElement && URL.parse(attribute(baseElement, 'href')!, page.href)) ?? page).href;
  for (let at = 0; at < elements.length && links.size < MOST_LINKS_READ; at++) {
    const element = elements[at]!;
    if (isFrame(element)) at = element.end - 1;
    const href = element.tag === 'a' ? attribute(element, 'href') : undefined;
    const url = href ? URL.parse(href, base) : null;
    if (!url || !isWeb(url) || !`.${url.host}`.endsWith(home)) continue;
    if (/\bnofollow\b/i.test(attribute(element, 'rel') ?? '') || attribute(element, 'download') !== undefined) continue;
    if (FILE.test(url.pathname) || ACTION.test(url.pathname + url.search)) continue;
    url.hash = url.username = url.password = '';
    for (const name of [...url.searchParams.keys()]) if (TRACKING.test(name)) url.searchParams.delete(name);
    if (url.href !== page.href && url.href.length <= MOST_URL_LENGTH) links.set(url.href, url);
  }
  return links;
}
