import { expect, test } from 'vitest';
import { Study } from '../../src/store/index.js';
import { prismata, scratch } from '../support/study.js';
import { answer, html, redirect, rowsOf, secureWeb, seedFile, tunnellingProxy } from '../support/web.js';

const ROUTES = {
  '/robots.txt': answer(200, {}, 'User-agent: *\nDisallow: /private'),
  '/': redirect('/home'),
  '/home': html('<p>Over TLS</p>'),
};

async function crawl(site, seeds, ...more) {
  const study = scratch();
  const args = ['crawl', seedFile(seeds), '--study', study, '--delay', '0', ...more];
  expect(await prismata(args, site.trusting)).toMatchObject({ status: 0 });
  const sql = 'SELECT outcome, final_url, text FROM pages LEFT JOIN texts USING (page_id) ORDER BY pages.url';
  return rowsOf(Study.open(study), sql);
}

test('a page comes over https, under the rules of its robots.txt', async () => {
  const site = await secureWeb(ROUTES);
  expect(await crawl(site, [site.origin, `${site.origin}/private`])).toMatchObject([
    { outcome: 'ok', final_url: `${site.origin}/home`, text: 'Over TLS' },
    { outcome: 'robots_disallowed' },
  ]);
  expect(site.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/', '/home']);
});

test("a proxy's tunnel carries https: the site's name is checked, and it never sees the proxy's password", async () => {
  const site = await secureWeb(ROUTES);
  const proxy = await tunnellingProxy(() => site);
  const address = `http://me:secret@127.0.0.1:${proxy.port}`;
  expect(await crawl(site, ['https://other.test/', 'secure.test'], '--proxy', address)).toMatchObject([
    { outcome: 'tls_error' },
    { outcome: 'ok', final_url: 'https://secure.test/home', text: 'Over TLS' },
  ]);
  expect([...proxy.tunnels].sort()).toEqual(
    ['other', 'secure'].map((name) => `${name}.test:443 Basic ${btoa('me:secret')}`),
  );
  expect(proxy.requests).toEqual([]);
  expect(site.requests.map(({ headers }) => [headers.host, headers['proxy-authorization']])).toEqual(
    Array(3).fill(['secure.test', undefined]),
  );
});
