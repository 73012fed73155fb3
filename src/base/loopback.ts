import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo, Server } from 'node:net';

/** Listens on 127.0.0.1 alone, by default on a free port. Resolves with the port. */
export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Does not wait for open connections. */
export async function closeServer(server: HttpServer): Promise<void> {
  server.close().closeAllConnections();
  await once(server, 'close');
}
