// Log-odds by token, in an open-addressed table that is stored as it is used.

/** Scores are whole numbers of this fraction of one, since V8 boxes every other number that an object holds. */
export const ONE = 64;

/** Each slot is a token (zero where it is free) and its entry, side by side so that one trip to memory gets both. */
export type Scores = Int32Array;

function slotOf(scores: Scores, token: number): number {
  const last = scores.length - 2;
  let slot = (2 * (token ^ (token >>> 15))) & last;
  while (scores[slot] !== token && scores[slot] !== 0) slot = (slot + 2) & last;
  return slot;
}

/** An entry holds two scores. Both are zero for a token that is not in the table. */
export const entryOf = (scores: Scores, token: number): number => scores[slotOf(scores, token) + 1]!;
export const firstScore = (entry: number): number => (entry << 16) >> 16;
export const secondScore = (entry: number): number => entry >> 16;

export function scoresOf(first: ReadonlyMap<number, number>, second?: ReadonlyMap<number, number>): Scores {
  const scores = new Int32Array(2 * 2 ** Math.ceil(Math.log2(1.5 * first.size + 2)));
  for (const [token, logOdds] of first) {
    const entry = (Math.round(logOdds * ONE) & 0xffff) | (Math.round((second?.get(token) ?? 0) * ONE) << 16);
    if (token) scores.set([token, entry], slotOf(scores, token));
  }
  return scores;
}
