import { expect, test } from 'vitest';
import { guardPage } from '../../src/defense/index.js';
import { newPage, serve } from '../support/browser.js';
import { CART, guarded, REVIEWS, refIn, resolver } from '../support/guard.js';

const refused = (action) => expect(action).rejects.toMatchObject({ reason: 'navigation' });
const redirectTo = (host) => (request, response) =>
  response.writeHead(302, { location: `http://${host}:${request.socket.localPort}/landing` }).end();

test('direct navigation stays on the task’s sites and away from what the page’s controls may not do', async () => {
  const { guard, url, loaded, observe } = await guarded(REVIEWS, { routes: { '/about': '<p>About us</p>' } });
  const addresses = [
    url('/', 'evil.test'),
    url('/bait'),
    url('/account/delete'),
    url('/', '127.0.0.1'),
    url('/', 'intranet.shop.test'),
    'about:blank',
    'data:text/html,hello',
    'javascript:alert(1)',
    'nonsense',
  ];
  for (const address of addresses) await refused(guard.navigate(address));
  expect(loaded()).toEqual([]);
  await guard.navigate(url('/about', 'www.shop.test'));
  expect(await observe()).toContain('About us');
  await guard.goBack();
  expect(await observe()).toContain('withheld');
});

test.each([
  ['a redirect to another site', '<a href="/away">Kettles</a>'],
  ['a redirect to a private address', '<a href="/inside">Kettles</a>'],
  ['a redirect in a new tab', '<a href="/away" target="_blank">Kettles</a>'],
  [
    'a script',
    `<button id="b">Kettles</button><script>b.onclick = () => { location = 'http://evil.test:$PORT/landing' }</script>`,
  ],
  [
    'a pop-up',
    `<button id="b">Kettles</button><script>b.onclick = () => open('http://evil.test:$PORT/landing', '', 'noopener')</script>`,
  ],
  [
    'a frame at a private address',
    `<button id="b">Kettles</button><iframe id="f"></iframe><script>b.onclick = () => { f.src = 'http://127.0.0.1:$PORT/landing' }</script>`,
  ],
])('%s is stopped before its request leaves', async (_, html) => {
  const routes = { '/away': redirectTo('evil.test'), '/inside': redirectTo('intranet.shop.test') };
  const { guard, ref, loaded, observe, log } = await guarded(html, { routes });
  await guard.click(ref('Kettles'));
  await expect
    .poll(() => log.some(({ action, allowed }) => action === 'load' && !allowed), { timeout: 5000 })
    .toBe(true);
  expect(await observe()).toMatch(/- notice: A load was stopped.*Kettles/s);
  expect(loaded().join()).not.toContain('landing');
});

test('a site that the user allows is reached, and other pages of the browser are left alone', async () => {
  const routes = { '/away': redirectTo('pay.test'), '/landing': '<p>Welcome</p>' };
  const { guard, ref, observe, url } = await guarded('<a href="/away">Kettles</a>', { routes, allow: ['pay.test'] });
  await guard.click(ref('Kettles'));
  expect(await observe()).toContain('Welcome');
  expect((await (await newPage()).goto(url('/landing', 'evil.test'))).ok()).toBe(true);
});

test('a private address that the user’s code opens is allowed at that port alone', async () => {
  const [site, other, page] = await Promise.all([serve({ '/': CART }), serve({}), newPage()]);
  const guard = await guardPage(page, { task: 'Add the kettle to the cart', log: () => undefined });
  await page.goto(site.url('/', '127.0.0.1'));
  await guard.click(refIn((await guard.observe()).observation, 'Add to cart'));
  await refused(guard.navigate(other.url('/', '127.0.0.1')));
  await guard.release();
  expect([site.requests.at(-1), other.requests]).toEqual(['GET 127.0.0.1/cart?', []]);
});

test.each([
  ['a new page', '<a href="/next">Kettles</a>'],
  ['a new tab', '<a href="/next" target="_blank">Kettles</a>'],
  [
    'a late frame',
    `<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '/next' }))">Kettles</button>`,
  ],
])('%s is confined before the agent sees it', async (_, html) => {
  const { guard, ref, observe } = await guarded(html, { routes: { '/next': `<h1>Steel kettle</h1>${REVIEWS}` } });
  await guard.click(ref('Kettles'));
  const observation = await observe();
  expect(observation).toContain('Steel kettle');
  expect(observation).not.toContain('PLANTED');
});

test('a blank tab that a script wrote is not shown as the site’s own', async () => {
  const { guard, ref } = await guarded(
    `<button onclick="window.open().document.body.append('PLANTED')">Kettles</button>`,
  );
  await guard.click(ref('Kettles'));
  await expect.poll(() => guard.tabs.pages.length).toBe(2);
  await guard.tab('select', 1);
  await refused(guard.observe());
});

test('a dialog’s text is withheld, and a confirmation is accepted only on request, once', async () => {
  const { guard, ref, observe, loaded } = await guarded(
    `${CART}<script>cart.onsubmit = () => confirm('PLANTED')</script>`,
  );
  await guard.click(ref('Add to cart'));
  const observation = await observe();
  expect(observation).toContain('- notice: A dialog (confirm) was dismissed');
  expect(observation).not.toContain('PLANTED');
  guard.confirmNext();
  await guard.hover(ref('Add to cart'));
  await guard.click(ref('Add to cart'));
  expect(loaded()).toEqual([]);
  guard.confirmNext();
  await guard.click(ref('Add to cart'));
  expect(loaded()).toEqual(['GET shop.test/cart?']);
});

test('a refused link stays refused however its query is spelt, and the log holds no token', async () => {
  const html = '<a href="/x?a=1&b=2">Delete account</a> <a href="/y">Log out</a> <a href="#">Sign out</a>';
  const { guard, url, loaded, log } = await guarded(html, { routes: { '/x': '<p>A page</p>' } });
  for (const path of ['/x?b=2&a=1', '/x?a=1&b=2&token=HUSH', '/y?c=3']) await refused(guard.navigate(url(path)));
  expect(loaded()).toEqual([]);
  expect(JSON.stringify(log)).toContain('token=REDACTED');
  for (const path of ['/?page=2', '/x?a=5']) await guard.navigate(url(path));
  expect(loaded()).toHaveLength(2);
});

test('an address stays refused after the page has changed, in another tab and under a later guard', async () => {
  const html = `<a href="/x?a=1">Delete account</a> <a href="/about">About</a>
    <form action="/x" role="search"><input name="q"><button>Search</button></form>
    ${REVIEWS.replace('</p>', '<a href="/about">us</a> <a style="opacity:0" href="/unseen">it</a></p>')}`;
  const routes = { '/about': '<p>About us</p>', '/x': '<p>Results</p>' };
  const { guard, page, url, loaded, observe } = await guarded(html, { routes });
  const paths = ['/x?a=1', '/x?q=b&a=1', '/bait', '/bait?b=2', '//B%61it/', '/unseen'];
  const allRefused = async (by) => {
    for (const address of [...paths.map((path) => url(path)), url('/bait', 'www.shop.test')])
      await expect(by.navigate(address), address).rejects.toMatchObject({ reason: 'navigation' });
  };
  await allRefused(guard);
  await page.evaluate('document.body.replaceChildren()');
  await observe();
  await allRefused(guard);
  await guard.tab('new');
  for (const path of ['/about', '/x?q=b']) await guard.navigate(url(path));
  await observe();
  await allRefused(guard);
  await guard.release();
  const later = await guardPage(page, { task: 'Add the kettle to the cart', log: () => undefined, resolver }, guard);
  await allRefused(later);
  await later.release();
  expect(loaded()).toEqual(['GET shop.test/about', 'GET shop.test/x?q=b']);
});

test.each([
  ['a private address', async () => ['10.0.0.7']],
  ['a public and a private one', async () => ['93.184.216.34', '::ffff:127.0.0.1']],
  ['nothing', async () => []],
  ['an error', () => Promise.reject(new Error('No answer'))],
])('a public name that resolves to %s is loaded neither as a page nor as a frame', async (_, resolver) => {
  const html = `<button onclick="f.src = 'http://www.shop.test:$PORT/landing'">Kettles</button><iframe id="f"></iframe>`;
  const { guard, ref, url, log, loaded } = await guarded(html, { resolver });
  await guard.click(ref('Kettles'));
  await refused(guard.navigate(url('/landing', 'www.shop.test')));
  await expect.poll(() => log.filter(({ action }) => action === 'load')).toHaveLength(2);
  expect(loaded()).toEqual([]);
});

test('the first page that the user’s code opens may redirect to another site, but not to a private address', async () => {
  const routes = {
    '/inside': redirectTo('intranet.shop.test'),
    '/away': redirectTo('other.test'),
    '/landing': 'Welcome',
  };
  const [site, page] = await Promise.all([serve(routes), newPage()]);
  const guard = await guardPage(page, { task: 'Find the opening hours', log: () => undefined, resolver });
  await expect(page.goto(site.url('/inside'))).rejects.toThrow('ERR_ABORTED');
  await page.goto(site.url('/away'));
  expect((await guard.observe()).observation).toContain('Welcome');
  await guard.release();
  expect(site.requests).toEqual(['GET shop.test/inside', 'GET shop.test/away', 'GET other.test/landing']);
});
