// Fetches one page for each seed from Common Crawl: an index query, then the record's byte range.

import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { UserError } from '../../base/errors.js';
import { isHtmlType, mediaType } from '../../base/media-type.js';
import { quoted } from '../../base/text.js';
import { below, download, downloadExisting } from '../../seeds/download.js';
import type { SeedList } from '../../seeds/read.js';
import type { Seed } from '../../seeds/seed.js';
import type { Capture } from '../../store/capture.js';
import { Study } from '../../store/study.js';
import { type ImportCounts, type IsNew, type RecordOptions, recordImport } from './record.js';
import { captureOf, responseOf } from './warc-capture.js';
import { warcRecords } from './warc-records.js';

export interface CommonCrawlOptions extends RecordOptions {
  /** Such as CC-MAIN-2025-13. `latest` is the one that the study used before, or else the newest. */
  crawl: string;
  indexUrl?: string;
  dataUrl?: string;
  /** The least time between two index queries, and before a retry. */
  delayMs?: number;
}

const SOURCE = 'common-crawl';
const MOST_ROWS = 100;

const Crawls = z.array(z.object({ id: z.string() })).nonempty();
const IndexRow = z.object({
  url: z.string(),
  timestamp: z.string(),
  status: z.string().optional(),
  mime: z.string().optional(),
  filename: z.string(),
  offset: z.coerce.number().int().min(0),
  length: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 26),
  truncated: z.string().optional(),
});
type IndexRow = z.infer<typeof IndexRow>;

export async function importCommonCrawl(
  { seeds, list }: SeedList,
  studyDir: string,
  options: CommonCrawlOptions,
): Promise<ImportCounts> {
  const {
    indexUrl = 'https://index.commoncrawl.org',
    dataUrl = 'https://data.commoncrawl.org',
    delayMs = 1000,
    signal,
  } = options;
  const patience = { backoffMs: delayMs, signal };
  const study = Study.openOrCreate(studyDir);

  // A resumed import must not move on to a crawl that came out meanwhile.
  const earlier = study.runs().findLast(({ settings }) => settings.common_crawl)?.settings.common_crawl as
    | string
    | undefined;
  const catalogue = below(indexUrl, 'collinfo.json');
  const crawls = parsed(
    Crawls,
    String(await downloadExisting(catalogue, 'Check --index-url.', patience)),
    catalogue,
  ).map(({ id }) => id);
  const crawl = options.crawl === 'latest' ? (earlier ?? crawls[0]!) : options.crawl;
  if (!crawls.includes(crawl))
    throw new UserError(`Common Crawl has no crawl ${quoted(crawl)}. The newest are ${crawls.slice(0, 3).join(', ')}.`);

  let nextQueryAt = 0;
  async function pagesAt(target: Record<string, string>): Promise<IndexRow[]> {
    await sleep(Math.max(0, nextQueryAt - performance.now()), undefined, { signal });
    const query = new URLSearchParams({ ...target, output: 'json', limit: String(MOST_ROWS), filter: '=status:200' });
    query.append('filter', 'mime:html');
    const url = below(indexUrl, `${crawl}-index?${query}`);
    const lines = String((await download(url, patience)) ?? '').split('\n');
    nextQueryAt = performance.now() + delayMs;
    const rows = lines.filter((line) => line.trim()).map((line) => parsed(IndexRow, line, url));
    // Some servers answer for robots.txt with a page; the crawl keeps those apart.
    return rows.filter(
      ({ status, mime = '', filename }) =>
        status === '200' && isHtmlType(mediaType(mime)) && !filename.includes('/robotstxt/'),
    );
  }

  /** The seed's own page; for a site's root that was not captured, the page of that domain nearest to it. */
  async function locate({ url }: Seed): Promise<IndexRow | undefined> {
    const { host, pathname, search } = new URL(url);
    let rows = await pagesAt({ url });
    if (!rows.length && pathname + search === '/') rows = await pagesAt({ url: host, matchType: 'domain' });
    const path = (row: IndexRow) => row.url.replace(/^\w+:\/\/(www\.)?/, '');
    const isCut = (row: IndexRow) => Number(row.truncated !== undefined);
    return rows.sort(
      (a, b) => isCut(a) - isCut(b) || path(a).length - path(b).length || b.timestamp.localeCompare(a.timestamp),
    )[0];
  }

  async function fetchPage(seed: Seed): Promise<Capture> {
    const failed = { url: seed.url, mode: 'static', source: SOURCE, capturedAt: new Date().toISOString() } as const;
    const row = await locate(seed);
    if (!row) return { ...failed, outcome: 'not_archived', reason: `${crawl} has no HTML page for it.` };
    const { filename, offset, length } = row;
    const details = { crawl, filename, offset, length };
    const member = await downloadExisting(below(dataUrl, filename), 'Check --data-url.', {
      ...patience,
      range: [offset, offset + length - 1],
    });
    for await (const record of warcRecords(Readable.from([member]), () => undefined)) {
      const response = responseOf(record);
      // A cut in transit is worth another try, unlike one by the archiver.
      if (response && !record.cut) return { ...captureOf(response, SOURCE), details };
    }
    return { ...failed, outcome: 'unreadable', reason: 'The byte range holds no whole WARC response.', details };
  }

  async function* captures(isNew: IsNew): AsyncGenerator<Capture> {
    for (const seed of seeds) {
      const key = `${SOURCE}:${crawl}:${seed.url}`;
      if (isNew(key)) yield { ...(await fetchPage(seed)), key, rank: seed.rank, category: seed.category };
    }
  }
  return recordImport(study, { common_crawl: crawl, list }, captures, options);
}

function parsed<T>(schema: z.ZodType<T>, json: string, url: string): T {
  try {
    return schema.parse(JSON.parse(json));
  } catch (cause) {
    throw new UserError(
      `${url} gave an answer that is not Common Crawl's index: ${quoted(json)}. Run the command again later.`,
      { cause },
    );
  }
}
