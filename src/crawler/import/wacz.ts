// A WACZ is a ZIP of WARC files with a list of its pages. Responses are parsed as they were archived, never replayed.

import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { ignore, messageOf } from '../../base/errors.js';
import { openZip, type Zip, type ZipMember } from '../../base/zip.js';
import type { Capture } from '../../store/capture.js';
import { isoDate } from './message.js';
import { guessPages, isRedirect, type PageTest, type WarcImport } from './warc.js';
import { type ArchivedResponse, responseOf } from './warc-capture.js';
import { warcRecords } from './warc-records.js';

interface WaczContext {
  warcs: WarcImport;
  damaged(what: string): void;
  /** A path that lasts as long as the import. Absent inside a nested WACZ, which may hold no further one. */
  temporaryFile?: () => string;
}

interface ListedPage {
  url: string;
  ts?: string;
}

const ABSENT = { outcome: 'not_archived', reason: 'The WACZ lists the page but holds no response for it.' } as const;
const LOOP = { outcome: 'too_many_redirects', reason: 'Its archived redirects lead in a circle.' } as const;

const comparable = (url: string, base?: string): string => (URL.parse(url, base)?.href ?? url).replace(/#.*/, '');

export async function* waczPages(
  path: string,
  { warcs, damaged, temporaryFile }: WaczContext,
): AsyncGenerator<Capture> {
  const zip = await openZip(path);
  try {
    const named = (pattern: RegExp) => zip.members.filter(({ name }) => pattern.test(name));
    const archives = named(/\.warc(\.gz)?$/i);
    const nested = temporaryFile ? named(/\.wacz$/i) : [];
    if (!archives.length && !nested.length)
      throw new Error('the ZIP holds no WARC file. Unpack it and import its files');

    const listed = await listedPages(named(/(^|\/)pages\/[^/]+\.jsonl$/), damaged);
    const hashes = await declaredHashes(zip).catch(() => void damaged('datapackage.json cannot be read'));
    const redirects = await redirectsIn(path, listed.size ? archives : []);
    const visits = [...listed].map(([url, page]) => ({ page, hops: hopsFrom(url, redirects) }));
    const answered = new Set<string>();
    const isPage = listed.size ? listedTest(new Set(visits.flatMap(({ hops }) => hops)), answered) : guessPages();
    for (const { name } of archives) {
      const inMember = (what: string) => damaged(`${name}: ${what}`);
      const open = () => readMember(path, name, hashes?.get(name), inMember);
      yield* warcs.pages({ source: 'wacz', open, damaged: inMember }, isPage);
    }
    for (const member of nested) {
      const inMember = (what: string) => damaged(`${member.name}: ${what}`);
      try {
        const copy = temporaryFile!();
        await pipeline(await member.open(), createWriteStream(copy));
        yield* waczPages(copy, { warcs, damaged: inMember });
      } catch (error) {
        inMember(messageOf(error));
      }
    }
    for (const { page, hops } of archives.length ? visits : []) {
      if (hops.some((url) => answered.has(url))) continue;
      const last = hops.at(-1)!;
      const url = hops.length > 1 ? last : page.url;
      const failure = redirects.has(last) ? LOOP : ABSENT;
      yield { url, mode: 'static', source: 'wacz', capturedAt: isoDate(page.ts), ...failure };
    }
  } finally {
    zip.close();
  }
}

/** The first line of each list is a header, which has no `url`. */
async function listedPages(lists: ZipMember[], damaged: (what: string) => void): Promise<Map<string, ListedPage>> {
  const pages = new Map<string, ListedPage>();
  for (const list of lists) {
    let number = 0;
    for await (const line of createInterface({ input: await list.open(), crlfDelay: Number.POSITIVE_INFINITY })) {
      number++;
      try {
        const { url, ts } = JSON.parse(line.trim() || '{}');
        if (typeof url === 'string') pages.set(comparable(url), { url, ts });
      } catch {
        damaged(`${list.name}:${number} is not JSON`);
      }
    }
  }
  return pages;
}

function targetOf(response: ArchivedResponse): string | undefined {
  const location = isRedirect(response) && response.head.get('location');
  return location ? comparable(location, response.record.url) : undefined;
}

/** Where each address redirects to. It takes a pass of its own, since a target may be archived before its redirect. */
async function redirectsIn(path: string, archives: ZipMember[]): Promise<Map<string, string[]>> {
  const redirects = new Map<string, string[]>();
  for (const { name } of archives) {
    for await (const record of warcRecords(readMember(path, name, undefined, ignore), ignore)) {
      const response = responseOf(record);
      const [url, target] = [comparable(record.url), response && targetOf(response)];
      if (target) redirects.set(url, [...(redirects.get(url) ?? []), target]);
    }
  }
  return redirects;
}

function hopsFrom(url: string, redirects: Map<string, string[]>): string[] {
  const hops = new Set([url]);
  for (const hop of hops) for (const target of redirects.get(hop) ?? []) hops.add(target);
  return [...hops];
}

/** A listed page that redirects is the page at its target. Notes the addresses that gave a page in `answered`. */
function listedTest(wanted: Set<string>, answered: Set<string>): PageTest {
  return (response) => {
    const url = comparable(response.record.url);
    if (!wanted.has(url) || targetOf(response)) return false;
    answered.add(url);
    return true;
  };
}

async function declaredHashes(zip: Zip): Promise<Map<string, string>> {
  const member = zip.members.find(({ name }) => name === 'datapackage.json');
  const { resources = [] } = (member ? await json(await member.open()) : {}) as {
    resources?: { path: string; hash: string }[];
  };
  return new Map(resources.map(({ path, hash }) => [path, hash]));
}

/** Opens the ZIP anew, since a revisit may need the member after the WACZ is closed. */
async function* readMember(path: string, name: string, declared: string | undefined, damaged: (what: string) => void) {
  const zip = await openZip(path);
  try {
    const hash = createHash('sha256');
    for await (const chunk of await zip.members.find((member) => member.name === name)!.open()) {
      hash.update(chunk);
      yield chunk as Buffer;
    }
    if (declared?.startsWith('sha256:') && declared !== `sha256:${hash.digest('hex')}`) {
      damaged('its SHA-256 is not the one in datapackage.json');
    }
  } catch (error) {
    damaged(messageOf(error));
  } finally {
    zip.close();
  }
}
