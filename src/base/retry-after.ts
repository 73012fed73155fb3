const YEAR_MS = 365 * 86_400_000;

/** `Retry-After` in milliseconds; undefined for nonsense. */
export function retryAfterMs(value = ''): number | undefined {
  // An HTTP date starts with a weekday and is in GMT, whether or not it says so.
  const date = /^[a-z]{3}.* \d\d:\d\d:\d\d /i.test(value)
    ? Date.parse(`${value.replace(/ GMT$/, '')} GMT`)
    : Number.NaN;
  const waitMs = /^\d+(\.\d+)?$/.test(value.trim()) ? 1000 * Number(value) : date - Date.now();
  return waitMs >= 0 ? Math.min(waitMs, YEAR_MS) : undefined;
}
