// The way to Redis. A wrong address fails at once; a server that goes away later is waited for.

import { addAbortListener } from 'node:events';
import { Redis } from 'ioredis';
import { messageOf, UserError } from '../../base/errors.js';

/** What a process holds in Redis lapses this long after its last heartbeat. */
export const LEASE_MS = 8000;
export const HEARTBEAT_MS = 1000;
export const RECONNECT_MS = 250;
/** A process that is stopping waits no longer for Redis. */
export const PARTING_MS = 3000;

export async function connectRedis(address: string, onNotice?: (message: string) => void): Promise<Redis> {
  const url = URL.parse(address);
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname)) {
    throw new UserError('--queue takes an address such as redis://127.0.0.1:6379 or rediss://HOST:PORT/DATABASE.');
  }
  const shown = `${url.protocol}//${url.host}${url.pathname}`;
  if (/%(?![\da-f]{2})/i.test(url.password)) {
    throw new UserError('Write a % in the password as %25, or put the password in PRISMATA_REDIS_PASSWORD.');
  }
  // ioredis reads an address with a user name alone as one with an empty password, whatever its options say.
  url.password ||= encodeURIComponent(process.env.PRISMATA_REDIS_PASSWORD ?? '');
  const redis = new Redis(url.href, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    keepAlive: LEASE_MS,
  });
  // The event has the cause. `connect` says only that the connection closed, and passes over a wrong database number.
  let failure: unknown;
  redis.on('error', (error) => (failure ??= error));
  await redis.connect().catch((error) => (failure ??= error));
  if (failure) {
    redis.disconnect();
    const cause = messageOf(failure instanceof AggregateError ? failure.errors[0] : failure);
    const fix = /NOAUTH|WRONGPASS/.test(cause) ? 'Set PRISMATA_REDIS_PASSWORD' : 'Start it, or correct --queue';
    throw new UserError(`Cannot use Redis at ${shown}: ${cause.replace(/\.$/, '')}. ${fix}.`);
  }
  let away = false;
  redis.on('reconnecting', () => {
    if (!away) onNotice?.(`Redis at ${shown} is gone. Waiting for it.`);
    away = true;
  });
  redis.on('ready', () => {
    if (away) onNotice?.('Redis is back.');
    away = false;
  });
  return redis;
}

/** Commands wait for as long as Redis is away, which must not keep a process from stopping. */
export function unlessAborted<T>(signal: AbortSignal, command: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    command.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}
