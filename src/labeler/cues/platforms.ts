// Well-known sites whose main content is written by others. `amazon.*` stands for that name under any public suffix.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { readPackageJson } from '../../base/package.js';

export const PLATFORM_KINDS = ['community', 'hosting', 'marketplace', 'wiki'] as const;
export type PlatformKind = (typeof PLATFORM_KINDS)[number];

const LISTS = readPackageJson<Record<PlatformKind, string[]>>('data/cues/platforms.json');
const KIND_OF_SITE = new Map<string, PlatformKind>();
for (const kind of PLATFORM_KINDS) for (const site of LISTS[kind].join(' ').split(' ')) KIND_OF_SITE.set(site, kind);

export function platformKind(site: string): PlatformKind | undefined {
  const name = site.split('.', 1)[0]!;
  // This suffix holds a platform's own blog.
  const listed = KIND_OF_SITE.get(site) ?? (site.endsWith('.blog') ? undefined : KIND_OF_SITE.get(`${name}.*`));
  return (
    listed ??
    (/for(um|en)|foros?$|community|boards?$|talk$/.test(name) ? 'community' : /wiki$/.test(name) ? 'wiki' : undefined)
  );
}

/** Whose a platform's main content is. */
export const originOnPlatform = (kind: PlatformKind): ThirdPartyOrigin =>
  kind === 'community' || kind === 'wiki' ? 'user' : 'hosted';

export const somePlatform = (kind: PlatformKind): string => LISTS[kind][0]!.split(' ', 1)[0]!;
