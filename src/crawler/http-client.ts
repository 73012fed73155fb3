// One GET with a total deadline and a cap on its size. It follows no redirect, keeps no cookie and decodes nothing.

import { Agent, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { UserError } from '../base/errors.js';
import type { AddressGuard } from './address-guard.js';
import { connectionFailure, LoadError, MOST_TRIES } from './failure.js';
import type { CrawlSettings } from './settings.js';

export interface HttpResponse {
  status: number;
  /** Names in lower case. */
  headers: [string, string][];
  bytes: Uint8Array;
  /** The body ran past the cap, and `bytes` is its start. */
  cut: boolean;
}

export interface HttpRequest {
  headers: Record<string, string>;
  /** The most bytes to read, given the head of the response. */
  cap(response: Pick<HttpResponse, 'status' | 'headers'>): number;
}

export const basic = ({ username, password }: URL): string =>
  `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`;

export class HttpClient {
  onAnswer: ((origin: string) => void) | undefined;
  /** Carries everything, or https alone where there is a proxy. */
  private readonly agent: Dispatcher;
  private readonly proxy: { url: URL; pool: Dispatcher } | undefined;

  constructor(
    guard: AddressGuard,
    private readonly settings: Pick<CrawlSettings, 'proxy' | 'timeoutMs' | 'userAgent'>,
  ) {
    const options = { headersTimeout: 0, bodyTimeout: 0, keepAliveMaxTimeout: 4000, maxHeaderSize: 2 ** 18 };
    if (settings.proxy) {
      const url = new URL(settings.proxy);
      this.proxy = { url, pool: new Pool(url.origin, options) };
      this.agent = new ProxyAgent({ ...options, uri: settings.proxy });
    } else {
      this.agent = new Agent({ ...options, autoSelectFamily: true, connect: guard.socketOptions });
    }
  }

  get(url: URL, { headers: asked, cap }: HttpRequest): Promise<HttpResponse> {
    const { timeoutMs, userAgent } = this.settings;
    const headers: Record<string, string> = { host: url.host, 'user-agent': userAgent, ...asked };
    if (url.username) headers.authorization = basic(url);
    const plainProxy = url.protocol === 'http:' ? this.proxy : undefined;
    if (plainProxy?.url.username) headers['proxy-authorization'] = basic(plainProxy.url);
    const path = (plainProxy ? url.origin : '') + url.pathname + url.search;

    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let head: Pick<HttpResponse, 'status' | 'headers'> | undefined;
      let room = 0;
      let transfer: Dispatcher.DispatchController | undefined;
      let overdue: LoadError | undefined;
      const deadline = setTimeout(() => {
        const facts = { tries: 2, silent: head ? undefined : ('host' as const) };
        overdue = new LoadError('timeout', `No whole response within ${timeoutMs / 1000} s.`, facts);
        reject(overdue);
        transfer?.abort(overdue);
      }, timeoutMs);
      function finish(cut: boolean): void {
        clearTimeout(deadline);
        resolve({ ...head!, bytes: joined(chunks), cut });
      }

      (plainProxy?.pool ?? this.agent).dispatch(
        { origin: (plainProxy?.url ?? url).origin, path, method: 'GET', headers },
        {
          onRequestStart(controller) {
            transfer = controller;
            if (overdue) controller.abort(overdue);
          },
          onResponseStart: (controller, status, fields) => {
            if (status === 407 && plainProxy) return controller.abort(proxyRefusal());
            if (status < 200) return;
            head = { status, headers: Object.entries(fields).map(([name, value]) => [name, lastOrAll(name, value)]) };
            room = cap(head);
            this.onAnswer?.(url.origin);
          },
          onResponseData(controller, chunk) {
            chunks.push(chunk);
            if ((room -= chunk.length) >= 0) return;
            finish(true);
            controller.abort(new Error('The rest is not wanted.'));
          },
          onResponseEnd: () => finish(false),
          onResponseError: (_controller, error) => {
            clearTimeout(deadline);
            if (head) reject(new LoadError('truncated', `The body broke off: ${error.message}`, { tries: MOST_TRIES }));
            else if (error.message.startsWith('Proxy response (407)')) reject(proxyRefusal());
            else reject(connectionFailure(error, this.proxy !== undefined));
          },
        },
      );
    });
  }

  /** Also ends the requests in flight. */
  async close(): Promise<void> {
    await Promise.all([this.agent.destroy(), this.proxy?.pool.destroy()]);
  }
}

const proxyRefusal = () =>
  new UserError('The proxy wants a user name and password (HTTP 407). Pass --proxy http://USER:PASSWORD@HOST:PORT.');

const SINGLE_VALUED = new Set(['location', 'retry-after']);

function lastOrAll(name: string, value: string | string[] = ''): string {
  if (typeof value === 'string') return value;
  // Cookies hold commas.
  return SINGLE_VALUED.has(name) ? value.at(-1)! : value.join(name === 'set-cookie' ? '\n' : ', ');
}

/** Never a slice of Node's shared pool, all of which would be copied to the labelling thread. */
function joined(chunks: Buffer[]): Uint8Array {
  const bytes = Buffer.allocUnsafeSlow(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) at += chunk.copy(bytes, at);
  return bytes;
}
