// One coordinator a queue: two would take each other's receipts, and workers would mix their pages.

import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { ignore, UserError } from '../../base/errors.js';
import type { Study } from '../../store/study.js';
import { HEARTBEAT_MS, LEASE_MS } from './connection.js';
import { KEY_PREFIX, type Order } from './jobs.js';

const KEY = `${KEY_PREFIX}:coordinator`;

/** Takes or renews the lead if it is free or ours, and answers with its holder. */
const CLAIM = `
  local holder = redis.call('GET', KEYS[1]) or ARGV[1]
  if holder == ARGV[1] then redis.call('SET', KEYS[1], holder, 'PX', ARGV[2]) end
  return holder`;

/** Where a study lies, for messages. */
export const placeOf = (study: Study): string => `${hostname()}:${study.dir}`;

/** Whether the coordinator that gave this order is still there. */
export const isLeading = async (redis: Redis, { start }: Order): Promise<boolean> =>
  !!(await redis.get(KEY))?.endsWith(start);

export class Lead {
  isHeld = false;
  private readonly name: string;
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(
    private readonly redis: Redis,
    study: Study,
    { start }: Order,
    private readonly onLost: (error: unknown) => void,
  ) {
    this.name = `${placeOf(study)}, process ${process.pid}, ${start}`;
  }

  /** Waits out the lease of a coordinator that was killed, and refuses if another is alive. */
  async take(signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + LEASE_MS + HEARTBEAT_MS;
    while (!this.isHeld) {
      await this.claim().catch((error) => {
        if (Date.now() > deadline) throw error;
        return sleep(HEARTBEAT_MS / 4, undefined, { signal });
      });
    }
    this.heartbeat = setInterval(() => this.redis.status === 'ready' && this.claim().catch(this.onLost), HEARTBEAT_MS);
  }

  async release(): Promise<void> {
    clearInterval(this.heartbeat);
    if (this.isHeld) await this.redis.del(KEY).catch(ignore);
  }

  private async claim(): Promise<void> {
    const holder = await this.redis.eval(CLAIM, 1, KEY, this.name, LEASE_MS);
    this.isHeld = holder === this.name;
    if (this.isHeld) return;
    throw new UserError(
      `Another crawl is using this queue (${holder}). Let it end, or take another database, as in redis://HOST:PORT/1.`,
    );
  }
}
