// The tasks of a worker thread.

import { builtinLabeler } from '../labeler/builtin.js';
import type { Capture } from './capture.js';
import { drawLinks, type LinkDraw } from './inner-links.js';
import { encodeLabels, type PageRecord, recordCapture } from './page-record.js';
import { readPage, type StoredPage } from './stored-page.js';

export const capture = (task: { capture: Capture; weights?: string; draw?: LinkDraw }): Promise<PageRecord> =>
  recordCapture(task.capture, builtinLabeler(task.weights), task.draw);

export const links = ({ page, draw }: { page: StoredPage; draw: LinkDraw }): string[] =>
  drawLinks(readPage(page), draw);

export const relabel = async ({ page, weights }: { page: StoredPage; weights?: string }): Promise<PageRecord> => ({
  labels: await encodeLabels(readPage(page), page.page_id, builtinLabeler(weights)),
});
