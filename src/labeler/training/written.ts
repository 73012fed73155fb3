// Invented pages that a model wrote one by one: forum software, comment systems, mail, chat, marketplaces and ads.

import { readFileSync } from 'node:fs';
import { locateMarks } from '../../annotations/locate.js';
import { THIRD_PARTY_ORIGINS } from '../../annotations/origin.js';
import { packageFile } from '../../base/package.js';
import { parseHtml } from '../../snapshot/html.js';
import type { PlatformKind } from '../cues/platforms.js';
import type { MarkedPage } from './labelled-page.js';

/** A page whose `by` attributes give its origins. No model is shown that attribute. */
export function markedInline(html: string, url: string): MarkedPage {
  const origins = THIRD_PARTY_ORIGINS.filter((origin) => html.includes(`by="${origin}"`));
  const marks = origins.map((origin) => ({ selector: `[by=${origin}]`, origin }));
  const snapshot = parseHtml(html, { url });
  return { snapshot, truth: locateMarks(snapshot, { exhaustive: true, marks, neutral: ['[by=either]'] }) };
}

export interface WrittenPage extends MarkedPage {
  /** Set on a page that is modelled on an open platform's. */
  platform?: PlatformKind;
}

export function* writtenPages(): Generator<WrittenPage> {
  for (const line of readFileSync(packageFile('data/training/written.jsonl'), 'utf8').trim().split('\n')) {
    const { url, html, platform } = JSON.parse(line);
    yield { ...markedInline(html, url), platform };
  }
}
