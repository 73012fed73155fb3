// Pairs annotations with the stored pages that they describe.

import type { Annotation } from '../annotations/format.js';
import { byTask, opinionsOf, spelledAlike } from '../annotations/lines.js';
import type { StoredPage } from './stored-page.js';
import type { Views } from './views.js';

export interface AnnotatedPage {
  page: StoredPage;
  /** One for each annotator and task. */
  annotations: Annotation[];
  /** One for each annotator who says who wrote its text. */
  opinions: Annotation[];
}

export interface Pairing {
  pages: AnnotatedPage[];
  /** Annotations whose page is not among the study's `ok` pages. */
  unmatched: Annotation[];
}

/** An address without what differs between spellings of it: scheme, `www.`, fragment and final slash. */
function looseAddress(address: string): string {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  return url ? `${url.host.replace(/^www\./, '')}${url.pathname.replace(/\/$/, '')}${url.search}` : address;
}

/** A `page_id` names one capture and no other. An address finds its closest spelling, then the views' mode. */
export async function pairAnnotations(views: Views, annotations: readonly Annotation[]): Promise<Pairing> {
  const keys = annotations.map(({ page_id, url }) => page_id ?? looseAddress(url!));
  const candidates = new Map(keys.map((key) => [key, new Set<StoredPage>()]));
  const byAddress = annotations.some(({ page_id }) => !page_id);
  for await (const page of views.storedPages()) {
    candidates.get(page.page_id)?.add(page);
    for (const address of byAddress ? new Set([page.url, page.final_url]) : []) {
      if (address) candidates.get(looseAddress(address))?.add(page);
    }
  }

  const pages = new Map<StoredPage, Annotation[]>();
  const unmatched: Annotation[] = [];
  spelledAlike(annotations).forEach((annotation, at) => {
    const { url } = annotation;
    const closeness = (page: StoredPage) =>
      (page.url === url ? 4 : page.final_url === url ? 2 : 0) + Number(page.mode === views.mode);
    const [page] = [...candidates.get(keys[at]!)!].sort((a, b) => closeness(b) - closeness(a));
    if (page) pages.set(page, [...(pages.get(page) ?? []), annotation]);
    else unmatched.push(annotation);
  });
  return {
    pages: [...pages].map(([page, lines]) => ({ page, annotations: byTask(lines), opinions: opinionsOf(lines) })),
    unmatched,
  };
}
