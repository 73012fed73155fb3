// Politeness across workers. A host's key says who has its turn, or that it rests; Redis's clock alone ends either.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { ignore } from '../../base/errors.js';
import type { Study } from '../../store/study.js';
import { type HostGate, type Leave, LocalGate, type Pause, restUntil } from '../host-gate.js';
import { HEARTBEAT_MS, LEASE_MS, RECONNECT_MS, unlessAborted } from './connection.js';
import { KEY_PREFIX } from './jobs.js';

const POLL_MS = 100;
const NO_HOLDER = '';
/** Redis refuses an expiry past its range, and a host may ask for anything. */
const LONGEST_EXPIRY_MS = 2 ** 40;
/** After a restart of Redis, every worker gets this long to put back the turns and rests that it knows of. */
const GRACE_MS = RECONNECT_MS + 2 * HEARTBEAT_MS;

/** Takes or keeps the turn and answers -1; otherwise the rest that is left, or 0 during another's turn. */
const TAKE = `
  local holder = redis.call('GET', KEYS[1])
  if holder == 'rest' then return redis.call('PTTL', KEYS[1]) end
  if holder and holder ~= ARGV[1] then return 0 end
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
  return -1`;

/** Ends our turn, and never shortens a rest. */
const REST = `
  if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
  if tonumber(ARGV[2]) > math.max(0, redis.call('PTTL', KEYS[1])) then redis.call('SET', KEYS[1], 'rest', 'PX', ARGV[2]) end`;

export class RedisGate implements HostGate {
  private readonly holder = randomUUID();
  /** Lines up this process's own requests, and keeps on disk the rests that hosts demanded. */
  private readonly local: LocalGate;
  private readonly held = new Set<string>();
  private reconnectedAt = 0;

  constructor(
    private readonly redis: Redis,
    study: Study,
  ) {
    this.local = new LocalGate(study);
    publishPauses(redis, study);
    redis.on('ready', () => (this.reconnectedAt = Date.now()));
  }

  async enter(host: string, signal: AbortSignal): Promise<Leave> {
    const leaveLocal = await this.local.enter(host, signal);
    await this.waitForTurn(host, signal).catch(async (error) => {
      await leaveLocal(0, false);
      throw error;
    });
    this.held.add(host);
    return (restMs, asked) => {
      this.held.delete(host);
      // Not awaited, so that a fetched page is recorded even while Redis is away.
      this.run(REST, host, restMs).catch(ignore);
      return leaveLocal(restMs, asked);
    };
  }

  /** Keeps the turns in hand from lapsing. */
  heartbeat(): void {
    for (const host of this.held) this.run(TAKE, host, LEASE_MS).catch(ignore);
  }

  private async waitForTurn(host: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      const restMs = this.isSteady() ? await unlessAborted(signal, this.run(TAKE, host, LEASE_MS)) : 0;
      // A command that was in flight when Redis went away is answered before the others have been heard.
      if (restMs < 0 && this.isSteady()) return;
      if (restMs > 0) await restUntil(Date.now() + restMs, signal);
      else await sleep(POLL_MS, undefined, { signal });
    }
  }

  private isSteady(): boolean {
    return this.redis.status === 'ready' && Date.now() - this.reconnectedAt > GRACE_MS;
  }

  private run(script: string, host: string, ms: number): Promise<number> {
    return runScript(this.redis, script, host, this.holder, ms);
  }
}

/** Puts the rests that hosts demanded of a study into Redis, now and whenever Redis returns. */
export function publishPauses(redis: Redis, study: Study): void {
  function publish(): void {
    for (const { host, until } of study.readAll<Pause>('pauses')) {
      if (until > Date.now()) runScript(redis, REST, host, NO_HOLDER, until - Date.now()).catch(ignore);
    }
  }
  publish();
  redis.on('ready', publish);
}

function runScript(redis: Redis, script: string, host: string, holder: string, ms: number): Promise<number> {
  const expiry = Math.ceil(Math.min(ms, LONGEST_EXPIRY_MS));
  return redis.eval(script, 1, `${KEY_PREFIX}:host:${host}`, holder, expiry) as Promise<number>;
}
