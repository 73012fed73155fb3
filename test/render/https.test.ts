import { expect, test } from 'vitest';
import { renderedByCommand } from '../support/render.js';
import { answer, HTML, html, redirect, secureWeb, tunnellingProxy, web } from '../support/web.js';

const prefetching = (path) =>
  html(`<p>Leaving</p><script type=speculationrules>{"prefetch": [{"urls": ["${path}"]}]}</script>
    <script>setTimeout(() => (location = '${path}'), 1000)</script>`);

const ROUTES = {
  '/robots.txt': answer(200, {}, 'User-agent: *\nDisallow: /private'),
  '/': answer(200, { ...HTML, 'set-cookie': '__Host-id=1; Secure; Path=/' }, '<p>Story</p><script src=/js></script>'),
  '/js': answer(200, {}, `fetch('/data').then((data) => data.text()).then((text) => document.body.append(text))`),
  '/data': (response, { headers }) => response.end(headers.cookie),
  '/frames': html(
    ['https://widgets', 'https://forged', 'http://plain'].map((at) => `<iframe src="${at}.test/w"></iframe>`).join(''),
  ),
  '/to-forged': html(`<p>Leaving</p><script>location = 'https://forged.test/'</script>`),
  '/to-next': prefetching('/next'),
  '/to-private': prefetching('/private'),
};
const STORY = { outcome: 'ok', text: 'Story | __Host-id=1' };

const byUrl = (pages) => Object.fromEntries(pages.map((page) => [page.url, page]));

test('an https page is rendered with its scripts, and an untrusted one is never asked for', async () => {
  const [site, forged] = [await secureWeb(ROUTES), await secureWeb()];
  const plain = await web({ '/up': redirect(site.origin) });
  const seeds = [site.origin, forged.origin, `${plain.origin}/up`, `127.0.0.1:${plain.port}`];
  expect(byUrl(await renderedByCommand(seeds, site.trusting))).toMatchObject({
    [`${site.origin}/`]: STORY,
    [`${forged.origin}/`]: { outcome: 'tls_error' },
    [`${plain.origin}/up`]: { ...STORY, final_url: `${site.origin}/` },
    [`https://127.0.0.1:${plain.port}/`]: { outcome: 'ok', final_url: `${plain.origin}/` },
  });
  expect(forged.requests).toEqual([]);
});

test("through a proxy's tunnels, frames and hops are held to their certificates", async () => {
  const [site, forged] = [await secureWeb(ROUTES), await secureWeb()];
  const sites = { 'secure.test:443': site, 'widgets.test:443': site, 'forged.test:443': forged };
  const proxy = await tunnellingProxy((authority) => sites[authority], {
    'http://secure.test/': answer(301, { location: 'https://secure.test/', 'set-cookie': 'old=1; Path=/old' }),
    'http://forged.test/': redirect('https://forged.test/'),
  });
  const seeds = ['http://secure.test', 'https://secure.test/frames', 'https://secure.test/to-forged'];
  const pages = await renderedByCommand([...seeds, 'forged.test', 'old.test'], site.trusting, '--proxy', proxy.origin);
  expect(byUrl(pages)).toMatchObject({
    'http://secure.test/': { ...STORY, final_url: 'https://secure.test/' },
    'https://secure.test/frames': {
      text: 'Page /w',
      details: {
        bad_certificates: ['forged.test'],
        unread_frames: [{ url: 'https://forged.test/w' }, { url: 'http://plain.test/w' }],
      },
    },
    'https://secure.test/to-forged': { outcome: 'tls_error' },
    'https://forged.test/': { outcome: 'tls_error' },
    'https://old.test/': { outcome: 'ok', final_url: 'http://old.test/' },
  });
  expect(forged.requests).toEqual([]);
});

test('a page whose certificate only Node accepts is a failure, not a page without its scripts', async () => {
  const site = await secureWeb(ROUTES);
  expect(await renderedByCommand([site.origin], site.trustingInNode)).toMatchObject([
    { outcome: 'tls_error', reason: expect.stringContaining('but not Chromium') },
  ]);
});

test('a hop to a prefetched page is recorded, and passes robots.txt', async () => {
  const site = await secureWeb(ROUTES);
  expect(await renderedByCommand([`${site.origin}/to-next`, `${site.origin}/to-private`], site.trusting)).toMatchObject(
    [{ text: 'Page /next', final_url: `${site.origin}/next` }, { outcome: 'robots_disallowed' }],
  );
  expect(site.requests.map(({ headers }) => headers['sec-purpose'])).toContain('prefetch');
});
