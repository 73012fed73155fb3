import { UserError } from '../../base/errors.js';

export type RefusalReason =
  /** The ref is not one that the latest observation of this tab offers. */
  | 'not_offered'
  /** The control has changed since it was observed. */
  | 'stale'
  /** Something else would receive the click or the keys. */
  | 'covered'
  /** The action would have an effect that the task does not call for. */
  | 'denied'
  /** The control does not take this kind of input. */
  | 'unfit'
  | 'navigation'
  /** The page could not be read or reached, and no input was sent. */
  | 'failed'
  /** Input was sent, and the guard could not tell what came of it. */
  | 'unknown_outcome';

/** Its message is written for the agent and holds no word of the page. Its `cause` may: keep that from the agent. */
export class Refusal extends UserError {
  override name = 'Refusal';

  constructor(
    readonly reason: RefusalReason,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const stale = () =>
  new Refusal('stale', 'The control has changed since it was observed. Observe the page again.');

export const covered = () =>
  new Refusal('covered', 'Something else would receive this input, so it was stopped there. Observe the page again.');
