// What workers hold in folders of their own. With the study itself, this says what is left to do: Redis never does.

import { appendFileSync, createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { type Study, writeError } from '../../store/study.js';
import type { History } from '../history.js';
import type { Order, Receipt } from './jobs.js';

const FILE = 'queue/receipts.jsonl';

type Line = Receipt & { rendered: boolean; pagesPerSite: number };

export class Receipts {
  /** The workers' folders that are still to be merged. */
  readonly places = new Set<string>();

  constructor(
    private readonly study: Study,
    private readonly settings: Order['settings'],
  ) {}

  keep(receipts: Receipt[]): void {
    const { render, pagesPerSite } = this.settings;
    for (const receipt of receipts) {
      // A merge during the crawl brings in a worker's run, but not the segments that follow.
      const unmerged = receipt.segments.some((segment) => !existsSync(this.study.path('segments', segment)));
      if (unmerged || this.isElsewhere(receipt)) this.places.add(receipt.place);
    }
    const elsewhere = receipts.filter((receipt) => this.isElsewhere(receipt));
    if (!elsewhere.length) return;
    // The line break comes first, in case a kill cut the last line short.
    const lines = elsewhere.map((receipt) => `\n${JSON.stringify({ ...receipt, rendered: !!render, pagesPerSite })}`);
    try {
      appendFileSync(this.study.path(FILE), lines.join(''), { flush: true });
    } catch (cause) {
      throw writeError(this.study.path(FILE), cause);
    }
  }

  /** Tells `history` of the pages in those folders. Returns the seeds that need no further job under these settings. */
  async readInto(history: History): Promise<Set<string>> {
    const { render, pagesPerSite, retryFailed } = this.settings;
    const urls = new Set<string>();
    if (!existsSync(this.study.path(FILE))) return urls;
    for await (const text of createInterface(createReadStream(this.study.path(FILE)))) {
      const line = parsed(text);
      if (!line || !this.isElsewhere(line)) continue;
      this.places.add(line.place);
      if (line.rendered !== !!render) continue;
      for (const page of line.pages) if (page.ok || !retryFailed) history.learn(page);
      if (!retryFailed && line.pagesPerSite >= pagesPerSite) for (const url of line.seeds) urls.add(url);
    }
    return urls;
  }

  /** Once a run is in the study, written there or merged, only its segments count: `verify` may have set some aside. */
  private isElsewhere({ run }: Receipt): boolean {
    return !existsSync(this.study.path('runs', `${run}.json`));
  }
}

function parsed(text: string): Line | undefined {
  try {
    return JSON.parse(text);
  } catch {
    // The seeds of a cut line are fetched again.
    return undefined;
  }
}
