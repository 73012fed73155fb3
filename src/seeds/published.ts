// Downloads the rankings that need no account.

import { UserError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { below, downloadExisting } from './download.js';
import { parseSeeds, type SeedList } from './read.js';

export interface TrancoOptions {
  /** A permanent list ID. The default is today's list. */
  id?: string;
  /** How many ranks to download. */
  top?: number;
  baseUrl?: string;
}

export interface CruxOptions {
  /** YYYYMM. The default is the latest, which only the global list offers. */
  month?: string;
  /** A two-letter code. */
  country?: string;
  baseUrl?: string;
}

export async function downloadTranco({
  id,
  top = 1_000_000,
  baseUrl = 'https://tranco-list.eu',
}: TrancoOptions = {}): Promise<SeedList> {
  // The ID is not in the file, and asking by ID is the only way to know which list came.
  id ??= String(await downloadExisting(below(baseUrl, 'top-1m-id'), 'Name a list with --list-id.')).trim();
  if (!/^[a-z\d]{3,12}$/i.test(id)) throw new UserError(`${quoted(id)} is not a Tranco list ID. One looks like K25GW.`);
  return listAt(below(baseUrl, `download/${id}/${top}`), 'Check --list-id.', { name: 'tranco', id });
}

export async function downloadCrux({
  month,
  country,
  baseUrl = 'https://raw.githubusercontent.com/zakird/crux-top-lists/main',
}: CruxOptions = {}): Promise<SeedList> {
  month = month?.replace('-', '');
  country = country?.toLowerCase();
  if (month !== undefined && !/^\d{4}(0[1-9]|1[0-2])$/.test(month))
    throw new UserError(`--month takes YYYYMM, not ${quoted(month)}.`);
  if (country !== undefined && !(month && /^[a-z]{2}$/.test(country)))
    throw new UserError('--country takes a two-letter code, and needs --month.');
  const path = `data/${country ? `country/${country}` : 'global'}/${month ?? 'current'}.csv.gz`;
  return listAt(below(baseUrl, path), 'Check --month and --country.', {
    name: 'crux',
    month: month ?? 'current',
    country,
  });
}

async function listAt(url: string, hint: string, facts: object): Promise<SeedList> {
  const read = await parseSeeds(await downloadExisting(url, hint), url);
  return { ...read, list: { ...read.list, source: { ...facts, url, downloaded_at: new Date().toISOString() } } };
}
