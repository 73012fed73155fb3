// The tasks of a worker thread.

import { oneAtATime } from '../base/concurrency.js';
import { builtinLabeler } from '../labeler/builtin.js';
import type { Capture } from './capture.js';
import { drawLinks, type LinkDraw } from './inner-links.js';
import { encodeLabels, type PageRecord, recordCapture } from './page-record.js';
import { readPage, type StoredPage } from './stored-page.js';

/** A thread holds several tasks. If they took turns at each `await`, their pages would push each other out of the cache. */
const afterEarlierTasks = oneAtATime();

export const capture = (task: { capture: Capture; weights?: string; draw?: LinkDraw }): Promise<PageRecord> =>
  afterEarlierTasks(() => recordCapture(task.capture, builtinLabeler(task.weights), task.draw));

export const links = ({ page, draw }: { page: StoredPage; draw: LinkDraw }): string[] =>
  drawLinks(readPage(page), draw);

export const relabel = ({ page, weights }: { page: StoredPage; weights?: string }): Promise<PageRecord> =>
  afterEarlierTasks(async () => ({
    labels: await encodeLabels(readPage(page), page.page_id, builtinLabeler(weights)),
  }));
