// Site lists as people have them: one domain or URL a line, or a CSV, plain or packed.

import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { decodeBuffer } from 'encoding-sniffer';
import { sha256 } from '../base/digest.js';
import { messageOf, UserError } from '../base/errors.js';
import { packageFile } from '../base/package.js';
import { quoted } from '../base/text.js';
import { isZip, openZip } from '../base/zip.js';
import { parseAddress } from './address.js';
import { eachRow, type Layout, layoutOf, parseRank } from './layout.js';
import type { Seed } from './seed.js';

export const DEFAULT_SEEDS = packageFile('data/sites.csv');

/** A comment of this form says where a list came from, as JSON. */
export const PROVENANCE_MARK = '# list: ';

const MOST_BYTES = 400 * 2 ** 20;
const NO_VALUE = /^(|-+|n\/?a|#n\/a|nan|null|none)$/i;

export interface SeedList {
  /** In the file's order, each once. */
  seeds: Seed[];
  /** A message for each line that was left out, with its place. */
  rejected: string[];
  /** Which list this was, for the provenance of a run. */
  list?: Record<string, unknown>;
}

export async function readSeeds(file: string): Promise<SeedList> {
  const bytes = await readFile(file).catch((cause) => {
    throw new UserError(`Cannot read the site list ${file}: ${messageOf(cause)}`, { cause });
  });
  return parseSeeds(bytes, file);
}

/** `name` is the place that messages give. */
export async function parseSeeds(bytes: Buffer, name: string): Promise<SeedList> {
  const whole = decodeBuffer(await unpack(bytes, name), { defaultEncoding: 'utf-8' }).replace(/\r\n?/g, '\n');
  if (/^\s*(<(!doctype|html|\?xml)|\{|\[\s*["{])|\0.{0,8}\0/i.test(whole)) {
    throw new UserError(`${name} is not a site list. Give a text file with one domain or URL a line, or a CSV.`);
  }
  // A row that starts with a spreadsheet's error, such as #N/A or #REF!, is no comment.
  const text = whole.replace(/^[ \t]*(#(?!(N\/A|[A-Z/0]+[!?])?[,;\t]).*|sep=.)$|[\u200b\ufeff]/gm, '');
  const layout = layoutOf(text, name);
  const seeds = new Map<string, Seed>();
  const rejected: string[] = [];
  let duplicates = 0;
  let header = '';

  eachRow(text, layout.separator, (cells, line) => {
    if (line === layout.headerLine) header = cells.join();
    // Lists that were joined repeat their header.
    if (!cells.some(Boolean) || line <= layout.headerLine) return;
    const seed = seedOf(cells, layout);
    if (typeof seed !== 'string') {
      if (seeds.has(seed.url)) duplicates++;
      else seeds.set(seed.url, seed);
    } else if (cells.join() !== header) rejected.push(`${name}:${line}: ${seed} Correct the line or delete it.`);
  });

  if (!seeds.size) {
    const cause = `${name} names no site. Give one domain or URL a line, or a CSV with a "url" or "domain" column.`;
    throw new UserError([...rejected.slice(0, 10), cause].join('\n'));
  }
  const list = {
    ...provenanceIn(whole),
    file: basename(name),
    sha256: sha256(bytes),
    layout: layoutName(layout),
    seeds: seeds.size,
    duplicates,
    rejected: rejected.length,
  };
  return { seeds: [...seeds.values()], rejected, list };
}

const withoutPassword = (text: string): string => text.replace(/:[^:/@\s]+@/, ':…@');

/** A seed, or what is wrong with the row. */
function seedOf(cells: string[], layout: Layout): Seed | string {
  const address = (cells[layout.address] ?? '').replace(/\s+#.*/, '');
  // A written sample puts an apostrophe before what a spreadsheet would take for a formula.
  const cell = (cells[layout.category] ?? '').replace(/^'(?=[=+@-])/, '');
  const garbled = [address, cell].find((text) => text.includes('\ufffd'));
  if (garbled) return `${quoted(withoutPassword(garbled))} is not UTF-8, in which the file must be saved.`;
  const seed = parseAddress(address);
  if (!seed) {
    const shown = withoutPassword(address || cells.join(layout.separator));
    return `${quoted(shown)} ${shown.includes(':…@') ? 'holds a password' : 'is not a domain or an http(s) URL'}.`;
  }
  const rank = cells[layout.rank] ?? '';
  if (!NO_VALUE.test(rank)) {
    seed.rank = parseRank(rank);
    if (seed.rank === undefined) return `The rank ${quoted(rank)} is not a whole number.`;
  }
  // Radar gives several categories, the main one first.
  const category = layout.header[layout.category] === 'categories' ? cell.split(';', 1)[0]!.trim() : cell;
  if (category) seed.category = category;
  return seed;
}

async function unpack(bytes: Buffer, name: string): Promise<Buffer> {
  try {
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) return gunzipSync(bytes, { maxOutputLength: MOST_BYTES });
    if (bytes.toString('latin1', 1, 5) === '7zXZ') throw new Error('it is packed with xz. Unpack it with `xz -d`');
    if (bytes.length > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES / 2 ** 20} MiB. Split it`);
    if (!isZip(bytes)) return bytes;
    const lists = (await openZip(bytes)).members.filter((member) => /\.(csv|tsv|txt)$/i.test(member.name));
    if (lists.length !== 1) throw new Error('a ZIP must hold one .csv or .txt file. Save a spreadsheet as CSV');
    if (lists[0]!.size > MOST_BYTES) throw new Error(`it unpacks to over ${MOST_BYTES / 2 ** 20} MiB. Split it`);
    return await buffer(await lists[0]!.open());
  } catch (cause) {
    throw new UserError(`Cannot read the site list ${name}: ${messageOf(cause)}.`, { cause });
  }
}

function provenanceIn(text: string): { source?: unknown } {
  try {
    return text.startsWith(PROVENANCE_MARK)
      ? { source: JSON.parse(text.slice(PROVENANCE_MARK.length, text.indexOf('\n'))) }
      : {};
  } catch {
    // An edited comment is only a comment.
    return {};
  }
}

function layoutName({ header, separator, rank }: Layout): string {
  const columns = header.join();
  if (columns.startsWith('globalrank,tldrank,domain')) return 'majestic';
  if (columns === 'origin,rank') return 'crux';
  if (columns === 'rank,domain,categories') return 'radar';
  // Tranco and Umbrella look alike.
  if (!columns && rank >= 0) return 'ranked';
  return separator ? 'csv' : 'lines';
}
