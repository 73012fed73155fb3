import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Views } from '../../store/views.js';
import { writeWhole } from '../write-whole.js';

export interface ReportOptions {
  /** The default is the name of the study's folder. */
  title?: string;
}

export async function reportHtml(views: Views, { title }: ReportOptions = {}): Promise<string> {
  // The plotting library is slow to load, and nothing else in this folder needs it.
  const { reportPage } = await import('./page.js');
  return reportPage(views, title ?? basename(views.study.dir));
}

export async function writeReport(views: Views, file: string, options?: ReportOptions): Promise<void> {
  const markup = await reportHtml(views, options);
  await writeWhole(file, (draft) => writeFile(draft, markup));
}
