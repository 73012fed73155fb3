// Reads stored pages back into the page model.

import { closeSync, openSync, readSync } from 'node:fs';
import { messageOf, UserError } from '../base/errors.js';
import type { Mode, Snapshot } from '../snapshot/model.js';
import { snapshotOf } from './body.js';
import { bodyOfRecord } from './warc-record.js';

/** Where an `ok` page lies. Plain data, so that it can cross threads. */
export interface StoredPage {
  page_id: string;
  url: string | null;
  final_url: string | null;
  site: string;
  mode: Mode;
  duplicate_of: string | null;
  file: string;
  warc_offset: number;
  warc_length: number;
}

export function readPage(page: StoredPage): Snapshot {
  try {
    const member = Buffer.allocUnsafe(page.warc_length);
    const file = openSync(page.file, 'r');
    try {
      readSync(file, member, 0, member.length, page.warc_offset);
    } finally {
      closeSync(file);
    }
    return snapshotOf(bodyOfRecord(member), { url: page.final_url, site: page.site }, page.mode);
  } catch (cause) {
    throw new UserError(
      `Cannot read page ${page.page_id} in ${page.file}: ${messageOf(cause)}. Run \`prismata verify\`.`,
      { cause },
    );
  }
}
