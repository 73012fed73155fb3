import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../src/base/loopback.js';

/** An HTTP server on 127.0.0.1 for the length of one test. */
export async function loopbackServer(handler) {
  const server = createServer(handler);
  const port = await listenOnLoopback(server);
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { server, port, origin: `http://127.0.0.1:${port}`, close };
}
