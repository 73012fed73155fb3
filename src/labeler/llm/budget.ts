// Admits requests. Each holds the most that it could cost until its bill is known, so none can overrun a cap.

import { oneAtATime } from '../../base/concurrency.js';
import { UserError } from '../../base/errors.js';
import { counted } from '../../base/format.js';
import { type ModelSettings, ModelStopped, type Prices } from './settings.js';

export interface Tokens {
  input: number;
  output: number;
}

export const costOf = (tokens: Tokens, prices: Prices | undefined): number =>
  prices ? (tokens.input * prices.input + tokens.output * prices.output) / 1e6 : 0;

export const dollars = (amount: number): string =>
  `$${amount && amount < 0.1 ? amount.toPrecision(2) : amount.toFixed(2)}`;

export class Budget {
  calls = 0;
  readonly tokens: Tokens = { input: 0, output: 0 };
  /** How many requests may be in flight. */
  width = 1;
  private inFlight = 0;
  private held = 0;
  private readonly inTurn = oneAtATime();
  private wake: (() => void) | undefined;

  constructor(
    private readonly caps: Pick<ModelSettings, 'maxCalls' | 'maxSpend' | 'prices'>,
    private readonly stopped: AbortSignal,
  ) {
    if (caps.maxSpend !== undefined && !caps.prices) {
      throw new UserError("A spending cap needs the model's prices: give --price-in and --price-out.");
    }
  }

  get spent(): number {
    return costOf(this.tokens, this.caps.prices);
  }

  /** Waits for room, in order of arrival. Call the result once, with what the request used. */
  admit(most: Tokens): Promise<(used: Tokens) => void> {
    return this.inTurn(() => this.hold(costOf(most, this.caps.prices)));
  }

  private async hold(cost: number): Promise<(used: Tokens) => void> {
    const { maxCalls = Infinity, maxSpend = Infinity } = this.caps;
    const overruns = () => this.spent + this.held + cost > maxSpend;
    while (this.inFlight >= this.width || (this.inFlight && (overruns() || this.calls >= maxCalls))) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    this.stopped.throwIfAborted();
    if (this.calls >= maxCalls) throw new ModelStopped('cap', `Reached the cap of ${counted(maxCalls, 'model call')}.`);
    if (overruns()) throw new ModelStopped('cap', `Another model call could pass the cap of ${dollars(maxSpend)}.`);
    this.calls++;
    this.inFlight++;
    this.held += cost;
    return (used) => {
      this.inFlight--;
      this.held -= cost;
      this.tokens.input += used.input;
      this.tokens.output += used.output;
      this.wake?.();
    };
  }
}
