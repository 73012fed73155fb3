// A tab's only way to the network: a loopback proxy that puts each request and each tunnel (TLS, WebSocket) to the
// address guard. The browser resolves no name, so the address that was checked is the one connected to.

import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { type AddressInfo, connect, isIP } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { ignore } from '../../base/errors.js';
import { listenOnLoopback } from '../../base/loopback.js';
import type { AddressGuard } from '../address-guard.js';
import { LoadError } from '../failure.js';
import { basic } from '../http-client.js';

const CONNECT_MS = 10_000;
const MOST_LISTED = 20;

export class Relay {
  /** Hosts that the guard refused. */
  readonly refused = new Set<string>();
  private readonly server = http.createServer({ maxHeaderSize: 2 ** 18 });
  private readonly sockets = new Set<Duplex>();

  private constructor(
    private readonly guard: AddressGuard,
    private readonly proxy: URL | undefined,
  ) {
    this.server.on('connection', (socket) => {
      this.sockets.add(socket.on('error', ignore).on('close', () => this.sockets.delete(socket)));
    });
    this.server.on('request', (request, response) =>
      this.admit(request.url!, request.socket, (url, fail) => this.forward(url, request, response, fail)),
    );
    this.server.on('connect', ({ url: authority = '' }, socket) =>
      this.admit(`${authority.endsWith(':443') ? 'https' : 'http'}://${authority}`, socket, (url, fail) =>
        this.tunnel(url, authority, socket, fail),
      ),
    );
  }

  static async open(guard: AddressGuard, proxy?: string): Promise<Relay> {
    const relay = new Relay(guard, proxy ? new URL(proxy) : undefined);
    await listenOnLoopback(relay.server);
    return relay;
  }

  get address(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** A failure drops the connection: an error page of ours would be captured as a frame's content. */
  private admit(address: string, socket: Duplex, go: (url: URL, fail: (error: unknown) => void) => void): void {
    const url = URL.parse(address);
    const fail = (error: unknown) => {
      if (error instanceof LoadError && this.refused.size < MOST_LISTED) this.refused.add(url!.host);
      socket.destroy();
    };
    if (!url) return void socket.destroy();
    try {
      this.guard.check(url);
      go(url, fail);
    } catch (error) {
      fail(error);
    }
  }

  private forward(url: URL, request: IncomingMessage, response: ServerResponse, fail: (error: Error) => void): void {
    const { 'proxy-connection': _, ...headers } = request.headers;
    const options = { method: request.method, headers, maxHeaderSize: 2 ** 18 };
    const onward = this.proxy
      ? this.askProxy(this.proxy, { ...options, path: url.href })
      : // With no pool, since a pooled socket may have been opened under another guard.
        http.request(url, { ...options, ...this.guard.socketOptions, agent: false });
    onward.on('error', fail).on('response', (answer) => {
      try {
        pipeline(answer, response.writeHead(answer.statusCode!, answer.rawHeaders), ignore);
      } catch (error) {
        fail(error as Error);
      }
    });
    response.on('close', () => response.writableFinished || onward.destroy());
    request.pipe(onward);
  }

  private tunnel(url: URL, authority: string, socket: Duplex, fail: (error: unknown) => void): void {
    const late = setTimeout(fail, CONNECT_MS);
    function join(far: Duplex): void {
      clearTimeout(late);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, far, socket, ignore);
    }
    const port = Number(authority.slice(authority.lastIndexOf(':') + 1));
    const onward = this.proxy
      ? this.askProxy(this.proxy, { method: 'CONNECT', path: authority, headers: { host: authority } })
          .on('connect', ({ statusCode }, far) => (statusCode === 200 ? join(far) : fail(far.destroy())))
          .end()
      : connect({ host: urlToHttpOptions(url).hostname!, port, ...this.guard.socketOptions }, () =>
          join(onward as Duplex),
        );
    onward.on('error', fail);
    socket.on('close', () => {
      clearTimeout(late);
      onward.destroy();
    });
  }

  private askProxy(proxy: URL, options: http.RequestOptions): http.ClientRequest {
    const headers = { ...options.headers, ...(proxy.username && { 'proxy-authorization': basic(proxy) }) };
    // Node would check the proxy's certificate against the Host header.
    const servername = isIP(urlToHttpOptions(proxy).hostname!) ? '' : proxy.hostname;
    return (proxy.protocol === 'https:' ? https : http).request(proxy.origin, { ...options, headers, servername });
  }
}
