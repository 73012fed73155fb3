/** The built-in labeler is unsure between these risks, and sure where it gives none. */
const UNSURE = { low: 0.1, high: 0.9 } as const;

export const isUnsure = (risk: number | undefined): boolean =>
  risk !== undefined && risk > UNSURE.low && risk < UNSURE.high;
