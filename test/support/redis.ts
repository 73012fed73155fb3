import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import { onTestFinished, vi } from 'vitest';
import { listenOnLoopback } from '../../src/base/loopback.js';
import { scratch } from './study.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 200 });

/** A process that ends with the test at the latest. */
export function started(command, args) {
  const child = spawn(command, args);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close').then(([status]) => ({ status, output }));
  function kill(signal = 'SIGKILL') {
    child.kill(signal);
    return ended;
  }
  onTestFinished(async () => void (await kill()));
  const says = (words) => eventually(() => output.includes(words) || Promise.reject(new Error(output)));
  return { ended, kill, says };
}

/** A real Redis on loopback, with no persistence unless `settings` ask for it. */
export async function redisServer(...settings) {
  const probe = createServer();
  const port = await listenOnLoopback(probe);
  await once(probe.close(), 'close');
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--dir', scratch(), '--save', '', ...settings];
  let server: ReturnType<typeof started>;
  const start = () => (server = started('redis-server', args)).says('Ready to accept');
  await start();
  function client() {
    const redis = new Redis(port, '127.0.0.1', { retryStrategy: () => 100, maxRetriesPerRequest: null });
    onTestFinished(() => redis.disconnect());
    return redis.on('error', () => undefined);
  }
  return { url: `redis://127.0.0.1:${port}`, start, kill: () => server.kill(), client };
}
