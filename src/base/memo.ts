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

/** Keeps the result out of sight on its argument, so that both die young. A `WeakMap` would outlive the collection. */
export function attached<Key extends object, T extends object>(compute: (key: Key) => T): (key: Key) => T {
  const slot = Symbol();
  return (key: Key & { [slot]?: T }) => key[slot] ?? Object.defineProperty(key, slot, { value: compute(key) })[slot]!;
}
