import { ignore } from './errors.js';

/** Runs `work` on each item, at most `limit` at once, and pulls no item early. Stops at the first error and throws it. */
export async function forEachConcurrently<T>(
  items: Iterable<T> | AsyncIterable<T>,
  limit: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const running = new Set<Promise<void>>();
  const errors: unknown[] = [];
  try {
    for await (const item of items) {
      const task: Promise<void> = work(item)
        .catch((error) => void errors.push(error))
        .finally(() => running.delete(task));
      running.add(task);
      if (running.size >= limit) await Promise.race(running);
      if (errors.length) break;
    }
  } finally {
    await Promise.all(running);
  }
  if (errors.length) throw errors[0];
}

/** Makes a function that starts each piece of work once all that it was given before has ended, well or not. */
export function oneAtATime(): <T>(work: () => Promise<T>) => Promise<T> {
  let latest: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = latest.then(work);
    latest = result.catch(ignore);
    return result;
  };
}
