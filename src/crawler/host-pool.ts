// Crawlee schedules the work: each of its requests stands for one host's seeds, and is made only when a slot is free.

import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { IRequestManager, Request } from '@crawlee/basic';
import type { Seed } from '../seeds/seed.js';

const LONGEST_TIMER_SECONDS = 2_000_000;
const HEAD_START_MS = 30;

/** `visit` handles its own errors. Resolves when every host has been visited, or those in hand once `signal` aborts. */
export async function forEachHost(
  hosts: readonly Seed[][],
  concurrency: number,
  signal: AbortSignal,
  visit: (seeds: Seed[]) => Promise<void>,
): Promise<void> {
  // Crawlee is slow to load, so the hosts that fill its slots are asked first, and answer meanwhile.
  const begun = hosts.slice(0, concurrency).map(visit);
  await sleep(HEAD_START_MS);
  const crawlee: typeof import('@crawlee/basic') = createRequire(import.meta.url)('@crawlee/basic');

  // By default Crawlee purges and writes a storage folder, and runs `ps` every second to measure its memory.
  const config = new crawlee.Configuration({ persistStorage: false, purgeOnStart: false, memoryMbytes: 2 ** 20 });
  config.useEventManager(new (class extends crawlee.EventManager {})(config));
  // Its teardown, with nothing to write, would hold the process open for a second.
  config.getStorageClient().teardown = undefined;

  let next = 0;
  const isEmpty = async () => signal.aborted || next === hosts.length;
  const requests: Partial<IRequestManager> = {
    isEmpty,
    isFinished: isEmpty,
    async fetchNextRequest() {
      if (next === hosts.length) return null;
      return new crawlee.Request({ url: hosts[next]![0]!.url, uniqueKey: String(next++) }) as Request<never>;
    },
    markRequestHandled: async () => null,
    handledCount: async () => 0,
    getTotalCount: () => hosts.length,
  };

  class HostCrawler extends crawlee.BasicCrawler {
    protected override requestManager = requests as IRequestManager;

    /** Crawlee calls this on Ctrl-C, and then abandons its tasks. Stopping is the signal's job. */
    protected override _pauseOnMigration(): Promise<void> {
      return new Promise(() => undefined);
    }
  }
  await new HostCrawler(
    {
      requestHandler: ({ request }) => begun[+request.uniqueKey] ?? visit(hosts[+request.uniqueKey]!),
      requestHandlerTimeoutSecs: LONGEST_TIMER_SECONDS,
      minConcurrency: concurrency,
      maxConcurrency: concurrency,
      useSessionPool: false,
      statisticsOptions: { persistenceOptions: { enable: false } },
      log: new crawlee.Log({ level: crawlee.LogLevel.OFF }),
    },
    config,
  ).run();
  await Promise.all(begun);
}
