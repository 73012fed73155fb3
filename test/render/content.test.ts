import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readPage, Views } from '../../src/store/index.js';
import { rendered } from '../support/render.js';
import { answer, HTML, html, rowsOf, web } from '../support/web.js';

const ADD = `<script>const add = (text) => document.body.append(Object.assign(document.createElement('p'), { textContent: text }))</script>`;
const TALL = '<div style="height: 6000px">Article</div>';

/** Renders each page on a host named by its key, and returns the results under the same keys. */
async function renderEach(markup, options = {}, routes = {}) {
  const pages = Object.entries(markup).map(([name, page]) => [
    `http://${name}.test/`,
    html(`<!doctype html>${ADD}<body>${page}`),
  ]);
  const proxy = await web({ ...Object.fromEntries(pages), ...routes });
  const result = await rendered(
    pages.map(([url]) => url),
    { proxy: proxy.origin, ...options },
  );
  return {
    ...result,
    proxy,
    ...Object.fromEntries(result.pages.map((page) => [new URL(page.url).host.split('.')[0], page])),
  };
}

test('the stored tree has frames, shadow roots and visibility, and is labelled', async () => {
  const { study, shop } = await renderEach(
    {
      shop: `<link rel=stylesheet href=/site.css><p class=gone>Hidden</p><div id=host></div><iframe src="http://ads.test/"></iframe>
        <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<p>In the shadow</p>'</script>`,
    },
    {},
    {
      'http://shop.test/site.css': answer(200, { 'content-type': 'text/css' }, '.gone { display: none }'),
      'http://ads.test/': html('<p>Buy now</p>'),
    },
  );
  expect(shop).toMatchObject({ outcome: 'ok', mode: 'rendered', text: 'Hidden | In the shadow | Buy now' });
  expect(shop.details).toEqual({});
  expect(await rowsOf(study, "SELECT text FROM texts WHERE origin = 'external'")).toEqual([{ text: 'Buy now' }]);
  const { texts } = readPage(await Views.with(study, {}, async (views) => (await views.storedPages().next()).value));
  expect(texts.map(({ parent }) => Boolean(parent.facts?.hidden))).toEqual([true, false, false]);
  expect(study.runs()[0].versions.chromium).toMatch(/^\d+\./);
});

test('a compressed page in another charset is decoded', async () => {
  const headers = { 'content-type': 'text/html; charset=windows-1251', 'content-encoding': 'gzip' };
  const { origin } = await web({ '/': answer(200, headers, gzipSync(Buffer.from('<p>\xc4\xe0', 'latin1'))) });
  expect((await rendered([`${origin}/`])).page.text).toBe('Да');
});

test('late content is caught: after timers, requests and scrolling, in frames too', async () => {
  const whenSeen = `<div id=end>End</div><script>new IntersectionObserver(([{ isIntersecting }], observer) => {
    if (isIntersecting) { observer.disconnect(); fetch('/comments').then((r) => r.text()).then(add) } }).observe(end)</script>`;
  const slowly = (response) => setTimeout(() => response.end('Late'), 700);
  const { pages } = await renderEach(
    {
      timer: `<script>setTimeout(() => add('Late'), 2000)</script>`,
      chain: `<script>setTimeout(() => setTimeout(() => add('Late'), 600), 600)</script>`,
      poll: `<script>let n = 0; const id = setInterval(() => ++n === 3 && (add('Late'), clearInterval(id)), 400)</script>`,
      request: `<script>fetch('/comments').then((r) => r.text()).then(add)</script>`,
      middle: TALL + whenSeen + TALL,
      listener: `${TALL}<script>let asked; addEventListener('scroll', () => (asked ||= scrollY > 4000 && setTimeout(() => add('Late'), 300)))</script>`,
      panel: `<main style="position: fixed; inset: 0; overflow: auto">${TALL}${whenSeen}</main>`,
      lazy: `${TALL}${TALL}<iframe loading=lazy src="/comments"></iframe>`,
      framed: `<iframe src="http://timer.test/"></iframe>`,
    },
    { render: { waitMs: 60_000 } },
    Object.fromEntries(['request', 'middle', 'panel', 'lazy'].map((name) => [`http://${name}.test/comments`, slowly])),
  );
  expect(pages).toHaveLength(9);
  expect(pages.filter(({ text, details }) => !text.includes('Late') || details.unsettled)).toEqual([]);
});

test('a clock, a far timer or a dropped request does not keep a page from settling', async () => {
  const { pages } = await renderEach(
    {
      clock: '<p id=time></p><script>setInterval(() => (time.textContent = Date.now()), 100)</script>',
      far: `<p>Now</p><script>setTimeout(() => add('Much later'), 50_000)</script>`,
      left: `<script>fetch('/hang'); setTimeout(() => (location = '/next'), 300)</script>`,
      removed: `<p>Now</p><iframe id=f srcdoc="<script>fetch('/hang')</script>"></iframe><script>setTimeout(() => f.remove(), 500)</script>`,
    },
    { render: { waitMs: 40_000 } },
    { 'http://left.test/hang': () => undefined, 'http://removed.test/hang': () => undefined },
  );
  expect(pages.map(({ outcome, details }) => [outcome, details.unsettled])).toEqual(Array(4).fill(['ok', undefined]));
  expect(pages[1].text).toBe('Now');
});

test('a page that never settles is captured and marked, with the frames that could not be read', async () => {
  const { growing, stuck, feed } = await renderEach(
    {
      growing: `<script>setInterval(() => add('More'), 50)</script>`,
      stuck: '<p>Story</p><iframe src="/hang"></iframe><iframe src="https://dead.test/"></iframe>',
      feed: `${TALL}<script>onscroll = () => (document.body.style.height = scrollY + 3000 + 'px')</script>`,
    },
    { render: { waitMs: 2000 } },
    { 'http://stuck.test/hang': () => undefined },
  );
  expect(growing).toMatchObject({ outcome: 'ok', details: { unsettled: expect.any(String) } });
  expect(feed).toMatchObject({ outcome: 'ok', details: { unsettled: 'scrolling' } });
  expect(stuck).toMatchObject({ outcome: 'ok', text: 'Story', details: { unsettled: 'requests' } });
  expect(stuck.details.unread_frames).toMatchObject([
    { url: '/hang', reason: 'not_loaded' },
    { url: 'https://dead.test/', reason: 'not_loaded' },
  ]);
});

test('a document whose parser is stuck is a timeout, not half a page', async () => {
  const { half } = await renderEach(
    { half: '<p>Start</p><script src=/hang></script><p>Comments</p>' },
    { timeoutMs: 3000 },
    { 'http://half.test/hang': () => undefined },
  );
  expect(half).toMatchObject({ outcome: 'timeout', text: '' });
});

test('a page whose scripts built nothing is no content', async () => {
  const { app } = await renderEach({ app: '<div id=root></div><script src="https://dead.test/app.js"></script>' });
  expect(app).toMatchObject({ outcome: 'not_content', reason: 'Its scripts built no text.' });
});

test('dialogs, pop-ups, downloads, permissions and form posts are declined and recorded', async () => {
  const file = answer(200, { 'content-type': 'application/zip', 'content-disposition': 'attachment' }, 'PK');
  const site = await web({
    '/': html(`${ADD}<body><form method=post action=/order></form><script>
      alert('Hello'); add('confirm ' + confirm('Pay?')); add('prompt ' + prompt('Name?', 'yes'));
      open('/popup');
      navigator.geolocation.getCurrentPosition(() => add('located'), ({ code }) => add('denied ' + code));
      setTimeout(() => (location = '/setup.zip'), 500);
    </script>`),
    '/form': html(
      '<p>Stay</p><form method=post action=/order></form><script>onload = () => document.forms[0].submit()</script>',
    ),
    '/leave': html(
      `<script>onbeforeunload = (event) => event.preventDefault(); setTimeout(() => (location = '/next'), 300)</script><p>Stay`,
    ),
    '/setup.zip': file,
  });
  const { pages } = await rendered(['/', '/form', '/leave'].map((path) => site.origin + path));
  expect(pages[0].text).toBe('confirm false | prompt null | denied 1');
  expect(pages[0].details.declined).toEqual({ alert: 1, confirm: 1, prompt: 1, popup: 1, permission: 1, download: 1 });
  expect(pages[1]).toMatchObject({ text: 'Stay', details: { declined: { form_submission: 1 } } });
  expect(pages[2]).toMatchObject({ text: 'Stay', details: { declined: { beforeunload: 1 } } });
  expect(site.requests.map(({ url }) => url)).not.toContain('/order');
});

const button = (id, label) =>
  `<button id=${id} onclick="this.parentNode.remove(); setTimeout(() => add('${label} pressed'), 200)">${label}</button>`;
const NOTICE = '<p>We use cookies to improve your experience on this site.</p>';
const BANNERS = {
  known: `<p>Story</p><div id=onetrust-banner-sdk>${NOTICE}${button('onetrust-reject-all-handler', 'No')}${button('onetrust-accept-btn-handler', 'Yes')}</div>`,
  ruled: `<p>Story</p><div id=shopify-pc__banner>${NOTICE}${button('shopify-pc__banner__btn-decline', 'No')}${button('shopify-pc__banner__btn-accept', 'Yes')}</div>`,
};

test.each([
  ['reject', 'No'],
  ['accept', 'Yes'],
])('consent banners are answered with %s, and the answer is recorded', async (consent, label) => {
  const { known, ruled } = await renderEach(BANNERS, { render: { consent } });
  for (const page of [known, ruled]) expect(page.text).toBe(`Story | ${label} pressed`);
  expect(known.details.consent).toEqual([{ platform: 'Onetrust', action: consent, result: 'done' }]);
});

test('by default an unknown banner is rejected, under a strict content policy too', async () => {
  const home = `<p>Story</p><div style="position: fixed; bottom: 0">${NOTICE}${button('a', 'Accept all')}${button('b', 'Reject all')}</div>`;
  const policy = { ...HTML, 'content-security-policy': "script-src 'unsafe-inline'" };
  const { origin } = await web({ '/': answer(200, policy, ADD + home) });
  const { page } = await rendered([`${origin}/`]);
  expect(page.text).toBe('Story | Reject all pressed');
  expect(page.details.consent).toMatchObject([{ action: 'reject', result: 'done' }]);
});

test('banners can be left alone, and a screenshot is kept on request', async () => {
  const { study, known } = await renderEach(
    { known: BANNERS.known + TALL },
    { render: { consent: 'ignore', screenshots: true } },
  );
  expect(known.text).toContain('We use cookies');
  const picture = readFileSync(study.path('segments', study.segments()[0], `${known.page_id}.png`));
  expect([picture.toString('latin1', 1, 4), picture.readUInt32BE(16)]).toEqual(['PNG', 1280]);
  expect(picture.readUInt32BE(20)).toBeGreaterThan(6000);
});

test('pages past the limits are failures with no text; a 10 MB attribute is within them', async () => {
  const { outcomes, pages } = await renderEach({
    attribute: `<p data-x="${'x'.repeat(1e7)}">Fine</p>`,
    deep: `<div id=at hidden></div><script>let inner = new Text('Deep');
      for (let n = 0; n < 1000; n++) { const outer = document.createElement('div'); outer.append(inner); inner = outer } at.append(inner)</script>`,
    nested: `${'<div>'.repeat(100_000)}Deep`,
    repeated: `<script>const long = 'x'.repeat(1e6); for (let n = 0; n < 1000; n++) document.body.appendChild(document.createElement('i')).title = long</script>`,
    wide: `<div id=at hidden></div><script>at.innerHTML = '<i></i>'.repeat(1e6)</script>`,
  });
  expect(Object.values(outcomes)).toEqual(['ok', 'too_deep', 'too_deep', 'too_large', 'too_large']);
  expect(pages.map(({ text }) => text)).toEqual(['Fine', '', '', '', '']);
});
