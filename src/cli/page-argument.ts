// The page that a command names: an HTML file, or a page of a study.

import { readFileSync, statSync } from 'node:fs';
import { UserError } from '../base/errors.js';
import { isXhtmlFile, XHTML } from '../base/media-type.js';
import { quoted } from '../base/text.js';
import { MAX_PAGE_BYTES, type Mode, type Snapshot } from '../snapshot/model.js';
import { textOption, withViews } from './command.js';

export const pageOptions = {
  url: textOption('The address that the file came from'),
  study: { ...textOption('Take the page from this study'), conflicts: 'url' },
  mode: { choices: ['static', 'rendered'], implies: 'study', describe: 'The capture to take [default: the latest]' },
} as const;

interface PageArguments {
  page: string;
  url?: string;
  study?: string;
  mode?: Mode;
}

export const pageFrom = ({ page, url, study, mode }: PageArguments): Promise<Snapshot> =>
  study === undefined ? pageOfFile(page, url) : pageOfStudy(page, study, mode);

async function pageOfFile(file: string, url: string | undefined): Promise<Snapshot> {
  if (/^https?:\/\//i.test(file)) throw new UserError(`${quoted(file)} is an address: name its study with --study.`);
  if (url !== undefined && !URL.parse(url)?.hostname) {
    throw new UserError(`--url ${quoted(url)} is not a full address, such as https://shop.example/item.`);
  }
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UserError(`There is no file ${quoted(file)}.`);
  if (stats.size > MAX_PAGE_BYTES) throw new UserError(`${quoted(file)} is over ${MAX_PAGE_BYTES / 2 ** 20} MiB.`);
  const { parseBytes } = await import('../snapshot/html.js');
  return parseBytes(readFileSync(file), isXhtmlFile(file) ? { essence: XHTML } : undefined, { url: url ?? null });
}

async function pageOfStudy(name: string, study: string, mode: Mode | undefined): Promise<Snapshot> {
  const { readPage } = await import('../store/stored-page.js');
  const best = `page_id = (
    SELECT page_id FROM stored_pages
    WHERE outcome = 'ok' AND mode = coalesce($mode, mode) AND ($name IN (page_id, url) OR $href IN (url, final_url))
    ORDER BY url IN ($name, $href) DESC, captured_at DESC LIMIT 1)`;
  return withViews({ study }, async (views) => {
    const parameters = { name, href: URL.parse(name)?.href ?? name, mode: mode ?? null };
    for await (const page of views.storedPages(best, parameters)) return readPage(page);
    throw new UserError(`${study} has no ok page ${quoted(name)}. Give a url or page_id from its \`pages\` view.`);
  });
}
