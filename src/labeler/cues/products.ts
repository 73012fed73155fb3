// Names that common forum, comment, review, wiki, embed and ad products give to third-party content and to nothing else.
// Numbers read `0`, as in a lineage.

import { THIRD_PARTY_ORIGINS, type ThirdPartyOrigin } from '../../annotations/origin.js';
import { readPackageJson } from '../../base/package.js';
import type { Name } from './names.js';
import { tokenOf } from './tokens.js';

interface ProductName {
  readonly text: string;
  readonly origin: ThirdPartyOrigin;
  /** Empty in the HTML; the product's script fills it. */
  readonly isMount: boolean;
}

const CATALOGUE =
  readPackageJson<Record<ThirdPartyOrigin | 'mounts', Record<string, string>>>('data/cues/products.json');
const BY_SPELLING = new Map<number, ProductName>();
for (const section of [...THIRD_PARTY_ORIGINS, 'mounts'] as const) {
  const isMount = section === 'mounts';
  for (const text of Object.values(CATALOGUE[section]).join(' ').split(' '))
    BY_SPELLING.set(tokenOf(text), { text, origin: isMount ? 'user' : section, isMount });
}

export function productOf(name: Name): ProductName | undefined {
  const product = BY_SPELLING.get(name.spelling);
  return product && product.text === name.text ? product : undefined;
}

// Names that convention gives to one entry. On other tags they are a count, a form's field or a token of code.
const ENTRY_NAMES = new Set(['comment', 'review', 'user-content', 'user-generated-content'].map(tokenOf));
const ENTRY_TAGS = new Set(['li', 'div', 'p', 'blockquote', 'dd']);

export const namesEntry = (tag: string, spelling: number): boolean => ENTRY_NAMES.has(spelling) && ENTRY_TAGS.has(tag);
