// Log-odds by token, in an open-addressed table that is stored as it is used.

/** Scores are whole numbers of this fraction of one, since V8 boxes every other number that an object holds. */
export const ONE = 64;

export interface Scores {
  /** Zero marks a free slot. */
  readonly tokens: Int32Array;
  readonly values: Int16Array;
}

export function slotOf({ tokens }: Scores, token: number): number {
  const last = tokens.length - 1;
  let slot = (token ^ (token >>> 15)) & last;
  while (tokens[slot] !== token && tokens[slot] !== 0) slot = (slot + 1) & last;
  return slot;
}

/** Zero for a token that is not in the table. */
export const scoreOf = (scores: Scores, token: number): number => scores.values[slotOf(scores, token)]!;

export function scoresOf(logOdds: readonly (readonly [token: number, logOdds: number])[]): Scores {
  const slots = 2 ** Math.ceil(Math.log2(1.5 * logOdds.length + 2));
  const scores = { tokens: new Int32Array(slots), values: new Int16Array(slots) };
  for (const [token, value] of logOdds) {
    const slot = slotOf(scores, token);
    scores.tokens[slot] = token;
    scores.values[slot] = token && Math.round(value * ONE);
  }
  return scores;
}
