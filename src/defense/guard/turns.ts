// Runs the guard's calls one at a time, each within a deadline, and turns every failure into a logged refusal.

import { oneAtATime } from '../../base/concurrency.js';
import { DeadlineError, within } from '../../base/deadline.js';
import { PageLimitError } from '../../snapshot/model.js';
import type { Send } from './hand.js';
import { Refusal, type RefusalReason } from './refusal.js';

/** One line of the log. It is for the user: `url` may hold a third party's words. Typed text is never logged. */
export interface Decision {
  time: string;
  action: string;
  allowed: boolean;
  reason?: string;
  refusal?: RefusalReason;
  ref?: string;
  selector?: string;
  url?: string;
}

export type Entry = Omit<Decision, 'time' | 'allowed'>;

export class Turns {
  private readonly inTurn = oneAtATime();

  constructor(
    private readonly timeoutMs: number,
    readonly log: (decision: Omit<Decision, 'time'>) => void,
  ) {}

  /** `work` may add to `entry`. It sends all input through `send`, so that none goes out after the deadline. */
  take<T>(entry: Entry, work: (send: Send) => Promise<T>, finish?: (refusal?: Refusal) => void): Promise<T> {
    return this.inTurn(async () => {
      let sent = false;
      let over = false;
      const send: Send = (input) => {
        if (over) throw new DeadlineError();
        sent = true;
        return input();
      };
      let refusal: Refusal | undefined;
      try {
        return await within(this.timeoutMs, work(send));
      } catch (error) {
        throw (refusal = refusalFor(error, sent));
      } finally {
        over = true;
        finish?.(refusal);
        this.log({ ...entry, allowed: !refusal, ...(refusal && { refusal: refusal.reason, reason: refusal.message }) });
      }
    });
  }
}

// Playwright's and the labelers' messages can quote the page, so none is passed on.
function refusalFor(cause: unknown, sent: boolean): Refusal {
  if (cause instanceof Refusal) return cause;
  if (cause instanceof PageLimitError) return new Refusal('failed', `${cause.message} It is withheld.`, { cause });
  const what = cause instanceof DeadlineError ? 'The page did not answer in time' : 'The browser or the defense failed';
  return sent
    ? new Refusal(
        'unknown_outcome',
        `${what} after the input was sent, so the outcome is unknown. Do not repeat it: observe the page first.`,
        { cause },
      )
    : new Refusal('failed', `${what}. Nothing was done.`, { cause });
}
