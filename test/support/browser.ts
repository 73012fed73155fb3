import { afterAll, onTestFinished } from 'vitest';
import { launchChromium } from '../../src/snapshot/index.js';
import { loopbackServer } from './loopback.js';

let launched: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await launched)?.close());

/** One Chromium for the test file. It resolves `*.test` to loopback, and no other name but localhost. */
export function testBrowser() {
  const rules = 'MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';
  return (launched ??= launchChromium({ args: [`--host-resolver-rules=${rules}`, '--site-per-process'] }));
}

/** A page in a fresh context, closed after the test. */
export async function newPage(options = {}) {
  const context = await (await testBrowser()).newContext(options);
  onTestFinished(() => context.close());
  return context.newPage();
}

/**
 * Serves paths on loopback until the test ends. A route is HTML, in which `$PORT` stands for the port, or a request
 * handler. `requests` lists what was asked for, as `GET shop.test/cart?id=1`.
 */
export async function serve(routes) {
  const requests = [];
  const { port } = await loopbackServer((request, response) => {
    const { hostname, pathname } = new URL(request.url, `http://${request.headers.host}`);
    if (pathname !== '/favicon.ico') requests.push(`${request.method} ${hostname}${request.url}`);
    const route = routes[pathname];
    if (typeof route === 'function') return route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(route?.replaceAll('$PORT', port) ?? 'Not found');
  });
  return { port, requests, url: (path = '/', host = 'shop.test') => `http://${host}:${port}${path}` };
}

/** Serves `html` at `http://shop.test:PORT/`, beside any other routes, and opens it. */
export async function openPage(html, routes = {}) {
  const [site, page] = await Promise.all([serve({ '/': html, ...routes }), newPage()]);
  await page.goto(site.url());
  return { ...site, page };
}
