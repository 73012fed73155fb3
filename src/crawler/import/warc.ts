// Decides which records of an archive are pages, and finds the bodies that revisit records point to.

import { groupBy } from '../../base/group.js';
import type { Capture } from '../../store/capture.js';
import { splitHead } from './message.js';
import { type ArchivedResponse, captureOf, isHtml, responseOf } from './warc-capture.js';
import { type WarcRecord, warcRecords } from './warc-records.js';

interface WarcFile {
  source: 'warc' | 'wacz';
  /** Called again if a revisit points into this file. */
  open(): AsyncIterable<Buffer>;
  damaged(what: string): void;
}

/** Says whether a response is a page; `destination` is the browser's Sec-Fetch-Dest, where the request was kept. */
export type PageTest = (response: ArchivedResponse, destination: string | undefined) => boolean;

interface Revisit {
  capture: Capture;
  /** What it calls its original. */
  name: string;
  /** Absent where it has the original's. */
  status?: number;
  mayBeAsset: boolean;
}

// An error page in HTML stands in for one of these.
const ASSET =
  /^[^?#]*\/\/[^?#]+\/[^?#]*\.(txt|ico|png|jpe?g|gif|webp|avif|svg|css|m?js|map|json|xml|woff2?|ttf|eot|mp[34]|webm|pdf)([?#]|$)/i;

export const isRedirect = ({ status }: ArchivedResponse): boolean => status >= 300 && status < 400 && status !== 304;

/** Some revisits keep no HTTP headers, and a 304 has no type: only the original says what they are. */
const isUntypedRevisit = ({ record, head }: ArchivedResponse): boolean =>
  record.head.get('warc-type') === 'revisit' && !head.get('content-type');

/** For an archive with no list of its pages. */
export function guessPages(): PageTest {
  const visits = new Set<string>();
  return (response, destination) => {
    const { record, status } = response;
    if (isRedirect(response) || (status >= 400 && ASSET.test(record.url))) return false;
    if (!isHtml(response) && !isUntypedRevisit(response) && !(record.cut && !response.payload.length)) return false;
    if ((destination ?? record.head.get('warc-resource-type') ?? 'document').toLowerCase() !== 'document') return false;
    // Browsertrix calls frames documents too; the first document of a visit is the page.
    const visit = record.head.get('warc-page-id');
    if (!visit) return true;
    if (visits.has(visit) && !destination) return false;
    visits.add(visit);
    return true;
  };
}

export class WarcImport {
  /** Responses that are no pages: images, scripts, frames, redirects. */
  others = 0;
  private readonly fileHolding = new Map<string, WarcFile>();
  private readonly revisits: Revisit[] = [];
  /** When a page that was read whole was captured, by its address and each of its names. */
  private readonly found = new Map<string, string>();

  async *pages(file: WarcFile, isPage = guessPages()): AsyncGenerator<Capture> {
    for await (const [response, destination] of responses(warcRecords(file.open(), file.damaged))) {
      const { head, url } = response.record;
      const revisit = head.get('warc-type') === 'revisit';
      if (!revisit && isHtml(response)) for (const name of namesOf(response.record)) this.fileHolding.set(name, file);
      if (!isPage(response, destination)) this.others++;
      else if (revisit && response.status < 400) {
        const name = head.get('warc-payload-digest') ?? head.get('warc-refers-to-target-uri') ?? url;
        const status = response.head.firstLine && response.status !== 304 ? response.status : undefined;
        const mayBeAsset = isUntypedRevisit(response) && file.source === 'warc';
        this.revisits.push({ capture: captureOf(response, file.source), name, status, mayBeAsset });
      } else {
        const capture = captureOf(response, file.source);
        if (capture.outcome === 'ok')
          for (const name of namesOf(response.record)) this.found.set(`${url} ${name}`, capture.capturedAt);
        yield capture;
      }
    }
  }

  /** Call it after the last file, since the original of a revisit may be in any of them. */
  async *revisited(): AsyncGenerator<Capture> {
    const unread = this.revisits.filter(({ capture, name }) => {
      const foundAt = this.found.get(`${capture.url} ${name}`);
      // A page may have come back to an earlier version. Only a digest says to which.
      return !foundAt || (name !== capture.url && capture.capturedAt > foundAt);
    });
    // Of a page's equal revisits, the latest is then the only one stored.
    unread.sort((a, b) => b.capture.capturedAt.localeCompare(a.capture.capturedAt));
    const waiting = groupBy(unread, ({ name }) => name);
    for (const file of new Set([...waiting.keys()].flatMap((name) => this.fileHolding.get(name) ?? []))) {
      for await (const [response] of responses(warcRecords(file.open(), () => undefined))) {
        if (response.record.head.get('warc-type') === 'revisit' || !isHtml(response)) continue;
        for (const name of namesOf(response.record)) {
          for (const { capture, status = response.status } of waiting.get(name) ?? []) {
            yield {
              ...captureOf({ ...response, status }, file.source),
              url: capture.url,
              capturedAt: capture.capturedAt,
              details: { revisit_of: response.record.url },
            };
          }
          waiting.delete(name);
        }
      }
    }
    const reason = 'The record is a revisit whose original is in none of the files.';
    for (const { capture, mayBeAsset } of [...waiting.values()].flat()) {
      if (mayBeAsset) this.others++;
      else yield { ...capture, body: undefined, outcome: 'not_archived', reason };
    }
  }
}

/** What a revisit may call this record by. */
const namesOf = ({ head, url }: WarcRecord): string[] => [head.get('warc-payload-digest') ?? [], url].flat();

/** Each response with the destination of its request, which stands just before or just after it. */
async function* responses(records: AsyncIterable<WarcRecord>): AsyncGenerator<[ArchivedResponse, string | undefined]> {
  const destinationOf = ({ block }: WarcRecord) => splitHead(block)?.head.get('sec-fetch-dest');
  let request: WarcRecord | undefined;
  let unpaired: ArchivedResponse | undefined;
  for await (const record of records) {
    const isRequest = record.head.get('warc-type') === 'request';
    const answered = isRequest && unpaired?.record.url === record.url;
    if (unpaired) yield [unpaired, answered ? destinationOf(record) : undefined];
    unpaired = responseOf(record);
    if (unpaired && request?.url === record.url) {
      yield [unpaired, destinationOf(request)];
      unpaired = undefined;
    }
    request = isRequest && !answered ? record : undefined;
  }
  if (unpaired) yield [unpaired, undefined];
}
