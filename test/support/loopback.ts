import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../src/base/loopback.js';

/** A server on 127.0.0.1 for the length of one test: https if given a key and a certificate. */
export async function loopbackServer(handler, tls) {
  const server = tls ? createSecureServer(tls, handler) : createServer(handler);
  const port = await listenOnLoopback(server);
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { server, port, origin: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`, close };
}
