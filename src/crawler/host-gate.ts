// Politeness: a host gets one request at a time, and a rest after each page.

import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../base/digest.js';
import type { Study } from '../store/study.js';
import { LoadError } from './failure.js';

/** Ends a turn. The host's next one starts no sooner than `restMs` from now; `asked` says that the host demanded it. */
export type Leave = (restMs: number, asked: boolean) => void | Promise<void>;

export interface HostGate {
  /** Waits for the host's turn. Use `restUntil` for the wait, which defers a host that wants a long one. */
  enter(host: string, signal: AbortSignal): Promise<Leave>;
}

export const LONGEST_REST_MS = 120_000;

export async function restUntil(time: number, signal: AbortSignal): Promise<void> {
  if (time - Date.now() > LONGEST_REST_MS) {
    const deferredUntil = new Date(time).toISOString();
    throw new LoadError('rate_limited', `The host asked for no requests until ${deferredUntil}.`, { deferredUntil });
  }
  // A timer may fire a little early.
  while (Date.now() < time) await sleep(time - Date.now(), undefined, { signal });
}

export interface Pause {
  host: string;
  until: number;
}

/** For one process. The rests that hosts demanded are kept in the study, so a restart does not cut them short. */
export class LocalGate implements HostGate {
  /** For each host in use or at rest: the time when it is free again, known once its last turn has ended. */
  private readonly free = new Map<string, Promise<number>>();

  constructor(private readonly study: Study) {
    for (const { host, until } of study.readAll<Pause>('pauses')) {
      if (until > Date.now()) this.free.set(host, Promise.resolve(until));
    }
  }

  async enter(host: string, signal: AbortSignal): Promise<Leave> {
    const before = this.free.get(host);
    let freeAt!: (time: number) => void;
    const turn = new Promise<number>((resolve) => (freeAt = resolve));
    this.free.set(host, turn);

    const start = (await before) ?? 0;
    await restUntil(start, signal).catch((error) => {
      freeAt(start);
      throw error;
    });
    return (restMs, asked) => {
      const until = Date.now() + restMs;
      freeAt(until);
      if (restMs < LONGEST_REST_MS) {
        setTimeout(() => this.free.get(host) === turn && this.free.delete(host), restMs + 1000).unref();
      }
      if (asked) this.study.writeJson(`pauses/${digest(host)}.json`, { host, until } satisfies Pause);
    };
  }
}
