/** Remembers results by their string. It forgets them all at `most`. */
export function memoized<T extends object | string | number | null>(
  compute: (key: string) => T,
  most = 20_000,
): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= most) known.clear();
      // A copy, since a slice would keep its whole page in memory.
      known.set(Buffer.from(key).toString(), (value = compute(key)));
    }
    return value;
  };
}

/** Remembers the result for the latest argument alone. */
export function forLatest<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  let latest: { key: Key; value: T } | undefined;
  return (key) => (latest?.key === key ? latest : (latest = { key, value: compute(key) })).value;
}
