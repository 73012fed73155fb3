import { execFileSync } from 'node:child_process';
import { createHash, X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { crawl } from '../../src/crawler/index.js';
import { findChromium } from '../../src/snapshot/live/chromium.js';
import { Study, Views } from '../../src/store/index.js';
import { loopbackServer } from './loopback.js';
import { scratch } from './study.js';

export const HTML = { 'content-type': 'text/html; charset=utf-8' };

export const html = (markup) => (response) => response.writeHead(200, HTML).end(markup);
export const answer =
  (status, headers = {}, body = '') =>
  (response) =>
    response.writeHead(status, headers).end(body);
export const redirect = (location) => answer(302, { location });

/**
 * A loopback server that is both a site (routes by path) and a proxy for made-up hosts (routes by URL). It connects to
 * nothing. A list of handlers answers in turn. Unlisted pages show their own address; unlisted robots.txt are missing.
 */
export async function web(routes = {}, tls) {
  const requests = [];
  const { server, port, origin } = await loopbackServer((request, response) => {
    const { url, headers } = request;
    requests.push({ url, headers, at: Date.now() });
    const route = typeof routes === 'function' ? routes(url) : routes[url];
    const handler = Array.isArray(route) ? (route.length > 1 ? route.shift() : route[0]) : route;
    (handler ?? (url.endsWith('/robots.txt') ? answer(404) : html(`<p>Page ${url}</p>`)))(response, request);
  }, tls);
  server.on('connect', ({ url }, socket) => {
    requests.push({ url: `CONNECT ${url}` });
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const pages = () => requests.filter(({ url }) => !url.endsWith('/robots.txt'));
  return { server, port, origin, requests, pages };
}

/** The same over https, as 127.0.0.1, secure.test and widgets.test. Only a command that is run with `trusting` accepts its certificate. */
export async function secureWeb(routes) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratch(), name));
  const request =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=secure.test -addext subjectAltName=DNS:secure.test,DNS:widgets.test,IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const site = await web(routes, { key: readFileSync(key), cert: readFileSync(cert) });
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: cert };
  return { ...site, trusting: { env: { ...env, PRISMATA_CHROMIUM: chromiumTrusting(cert) } }, trustingInNode: { env } };
}

/** A Chromium that accepts this one key. Writing to its own store would take certutil. */
function chromiumTrusting(cert) {
  const key = new X509Certificate(readFileSync(cert)).publicKey.export({ type: 'spki', format: 'der' });
  const flag = `--ignore-certificate-errors-spki-list=${createHash('sha256').update(key).digest('base64')}`;
  const file = join(scratch(), 'chromium');
  writeFileSync(file, `#!/bin/sh\nexec '${findChromium()}' ${flag} "$@"\n`, { mode: 0o755 });
  return file;
}

/** A `web` proxy whose tunnels lead to the loopback site that `siteAt` gives for an authority. */
export async function tunnellingProxy(siteAt, routes) {
  const [proxy, tunnels] = [await web(routes), new Set()];
  proxy.server.removeAllListeners('connect').on('connect', ({ url, headers }, socket) => {
    tunnels.add(`${url} ${headers['proxy-authorization']}`);
    const site = siteAt(url);
    if (!site) return socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(site.port, '127.0.0.1'), socket, () => undefined);
  });
  return { ...proxy, tunnels };
}

export const rowsOf = (study, sql) => Views.with(study, {}, (views) => views.rows(sql));

/** Crawls with no pause between pages, and returns the rows of `pages` by URL. No name is resolved unless a test says how. */
export async function crawled(seeds, { study = Study.openOrCreate(scratch()), ...options } = {}) {
  const resolver = async () => Promise.reject(new Error('A name was resolved.'));
  const list = seeds.map((seed) => (typeof seed === 'string' ? { url: seed } : seed));
  await crawl(study, list, { delayMs: 0, resolver, ...options });
  const rows = await rowsOf(study, 'FROM pages ORDER BY url');
  return { study, rows, outcomes: Object.fromEntries(rows.map(({ url, outcome }) => [url, outcome])) };
}

export function seedFile(lines) {
  const file = join(scratch(), 'seeds.txt');
  writeFileSync(file, lines.join('\n'));
  return file;
}

export const hosts = (count) => Array.from({ length: count }, (_, n) => `http://site${n}.test/`);
