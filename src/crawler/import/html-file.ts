// A saved HTML file. It seldom says where it came from, so its address and site are the best that can be found.

import { readFile } from 'node:fs/promises';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isXhtmlFile, XHTML } from '../../base/media-type.js';
import { parseAddress } from '../../seeds/address.js';
import { MAX_PAGE_BYTES } from '../../snapshot/model.js';
import { isPublicDomain, siteOf } from '../../snapshot/site.js';
import type { Body, Capture } from '../../store/capture.js';
import type { InputFile } from './files.js';

// As browsers and SingleFile note it, near the top.
const SAVED_FROM = /<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?:\/\/\S+)/i;
const SELF_REFERENCE = /<(?:base|link|meta)\b[^<>]*>/gi;

export async function htmlCapture(file: InputFile, baseUrl?: string): Promise<Capture> {
  const bytes = file.size > MAX_PAGE_BYTES ? undefined : await readFile(file.path);
  const start = bytes?.toString('utf8', 0, 2 ** 16) ?? '';
  const key = pathToFileURL(file.path).href;
  const below = `./${file.below?.split(sep).map(encodeURIComponent).join('/')}`;
  const given = baseUrl && file.below ? new URL(below, baseUrl.replace(/\/?$/, '/')).href : baseUrl;
  const url = given ?? SAVED_FROM.exec(start.slice(0, 2048))?.[1] ?? key;
  const site = siteOf(url) || siteOf(statedAddress(start)) || siteOf(mirroredHost(file)) || file.name;
  const page = { url, key, site, mode: 'static', source: 'html', capturedAt: file.modified } as const;
  if (!bytes) return { ...page, outcome: 'too_large', reason: `The file is over ${MAX_PAGE_BYTES / 2 ** 20} MiB.` };
  const headers: Body['headers'] = isXhtmlFile(file.path) ? [['content-type', XHTML]] : undefined;
  return { ...page, outcome: 'ok', body: { format: 'html', bytes, headers } };
}

/** Good for the site only: several pages may state one canonical address. */
function statedAddress(markup: string): string {
  const tags = markup.match(SELF_REFERENCE) ?? [];
  const stating = tags.filter((tag) => /^<base|=\s*["']?(canonical|og:url)\b/i.test(tag));
  return stating.map((tag) => /https?:\/\/[^\s"'<>]+/.exec(tag)?.[0]).find(Boolean) ?? '';
}

/** wget and HTTrack put each host's pages in a folder of its name. */
function mirroredHost({ path, below }: InputFile): string {
  const folders = below ? path.split(sep).slice(-below.split(sep).length - 1, -1) : [];
  const hosts = folders.flatMap((folder) => parseAddress(folder)?.url ?? []);
  // The folder that holds them may have a dot in its name too.
  return hosts.find((url) => isPublicDomain(url)) ?? hosts[0] ?? '';
}
