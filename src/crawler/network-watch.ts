// Tells dead hosts from a dead network, so that an outage pauses the crawl and does not use up the list.

import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../base/errors.js';
import type { LoadError } from './failure.js';

/** This many hosts falling silent, with no answer from anywhere in between, put the network in doubt. */
const SUSPECT_HOSTS = 10;
const WITNESSES = 3;
const PROBE_EVERY_MS = 2000;
const LONGEST_OUTAGE_MS = 30 * 60_000;
/** Where no host has ever answered, the set-up is the likelier cause, and the user is still at the terminal. */
const LONGEST_FIRST_WAIT_MS = 6000;

export class NetworkWatch {
  private readonly silent = new Set<string>();
  private answers = 0;
  private outage: Promise<boolean> | undefined;

  constructor(
    /** Origins that are known to answer. */
    private witnesses: string[],
    /** Asks an origin for something; an answer comes back through `answered`. */
    private readonly probe: (origin: string) => Promise<unknown>,
    private readonly signal: AbortSignal,
    private readonly onNotice?: (message: string) => void,
  ) {}

  answered(origin: string): void {
    this.answers++;
    this.silent.clear();
    if (!this.witnesses.includes(origin)) this.witnesses = [origin, ...this.witnesses].slice(0, WITNESSES);
  }

  /** Waits out an outage. True if there was one, and so the failure says nothing about the host. */
  async excuses(url: URL, failure: LoadError): Promise<boolean> {
    if (!failure.facts.silent) return false;
    this.silent.add(url.hostname);
    if (this.silent.size >= SUSPECT_HOSTS || failure.facts.silent === 'proxy') {
      this.outage ??= this.waitForNetwork(failure).finally(() => (this.outage = undefined));
    }
    return this.outage ?? false;
  }

  private async waitForNetwork({ message }: LoadError): Promise<boolean> {
    const [began, answersBefore] = [Date.now(), this.answers];
    for (let round = 0; ; round++) {
      await Promise.any(this.witnesses.map(this.probe)).catch(() => undefined);
      if (this.answers > answersBefore) {
        if (round > 1) this.onNotice?.('The network is back.');
        return round > 0;
      }
      // Dead names fail sooner than live hosts answer, so the first round proves little.
      if (round === 1) this.onNotice?.('No host answers. The crawl is paused until the network is back.');
      if (Date.now() - began > (this.witnesses.length ? LONGEST_OUTAGE_MS : LONGEST_FIRST_WAIT_MS)) {
        throw new UserError(
          `No host answers (${message}). Check the network or the proxy, then run the command again.`,
        );
      }
      await sleep(PROBE_EVERY_MS, undefined, { signal: this.signal });
    }
  }
}
