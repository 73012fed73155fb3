// The tasks of a worker thread.

import { ignore } from '../base/errors.js';
import { builtinLabeler } from '../labeler/builtin.js';
import type { Capture } from './capture.js';
import { drawLinks, type LinkDraw } from './inner-links.js';
import { encodeLabels, type PageRecord, recordCapture } from './page-record.js';
import { readPage, type StoredPage } from './stored-page.js';

let latest: Promise<unknown> = Promise.resolve();

/** A thread holds several tasks. If they took turns at each `await`, their pages would push each other out of the cache. */
function afterEarlierTasks(work: () => Promise<PageRecord>): Promise<PageRecord> {
  const result = latest.then(work);
  latest = result.catch(ignore);
  return result;
}

export const capture = (task: { capture: Capture; weights?: string; draw?: LinkDraw }): Promise<PageRecord> =>
  afterEarlierTasks(() => recordCapture(task.capture, builtinLabeler(task.weights), task.draw));

export const links = ({ page, draw }: { page: StoredPage; draw: LinkDraw }): string[] =>
  drawLinks(readPage(page), draw);

export const relabel = ({ page, weights }: { page: StoredPage; weights?: string }): Promise<PageRecord> =>
  afterEarlierTasks(async () => ({
    labels: await encodeLabels(readPage(page), page.page_id, builtinLabeler(weights)),
  }));
