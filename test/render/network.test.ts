import { createHash } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { rendered } from '../support/render.js';
import { answer, HTML, html, redirect, web } from '../support/web.js';

const goTo = (address) => html(`<p>Leaving</p><script>location = '${address}'</script>`);
const paths = (site) => site.pages().map(({ url }) => url);

test('redirects by header and by script are followed and recorded, and loops end', async () => {
  const proxy = await web({
    'http://a.test/': redirect('/script'),
    'http://a.test/script': goTo('/meta'),
    'http://a.test/meta': html(`<meta http-equiv=refresh content="1; url=http://b.test/"><!--${'.'.repeat(3000)}-->`),
    'http://headers.test/': redirect('/'),
    'http://reloads.test/': html('<script>location.reload()</script>'),
    'http://to-missing.test/': goTo('/gone'),
    'http://to-missing.test/gone': answer(404, HTML, '<p>Gone'),
  });
  const seeds = ['a', 'headers', 'reloads', 'to-missing'].map((name) => `http://${name}.test/`);
  const { page, outcomes } = await rendered(seeds, { proxy: proxy.origin });
  expect(Object.values(outcomes)).toEqual(['ok', 'too_many_redirects', 'too_many_redirects', 'http_error']);
  expect(page).toMatchObject({ site: 'b.test', text: 'Page http://b.test/' });
  expect(page.details.redirects).toEqual([
    'http://a.test/',
    'http://a.test/script',
    'http://a.test/meta',
    'http://b.test/',
  ]);
});

test("a host's cookies last through its own redirects", async () => {
  const cookies = ['a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT', 'b=2'];
  const { origin } = await web({
    '/': (response, { headers }) =>
      headers.cookie
        ? html(`<p>${headers.cookie}`)(response)
        : answer(302, { location: '/', 'set-cookie': cookies })(response),
  });
  expect((await rendered([`${origin}/`])).page.text).toBe('a=1; b=2');
});

test('credentials go to their own origin only', async () => {
  const other = await web();
  const site = await web({ '/': goTo('/inner'), '/inner': goTo(`${other.origin}/`) });
  const { page } = await rendered([site.origin.replace('//', '//me:secret@')], { allowPrivate: true });
  expect(page.final_url).toBe(`${other.origin}/`);
  expect(site.pages().map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Basic ${btoa('me:secret')}`));
  expect(JSON.stringify([other.requests, page])).not.toMatch(/authorization|secret/);
});

test('robots.txt is obeyed for the seed and for where a script goes', async () => {
  const rules = answer(200, {}, 'User-agent: *\nDisallow: /private');
  const proxy = await web({
    'http://a.test/robots.txt': rules,
    'http://a.test/': goTo('/private'),
    'http://b.test/': goTo('http://a.test/private'),
    'http://c.test/robots.txt': answer(500),
  });
  const seeds = ['http://a.test/', 'http://a.test/private', 'http://b.test/', 'http://c.test/'];
  const { outcomes } = await rendered(seeds, { proxy: proxy.origin });
  expect(Object.values(outcomes)).toEqual([...Array(3).fill('robots_disallowed'), 'robots_unavailable']);
  expect(paths(proxy).sort()).toEqual(['http://a.test/', 'http://b.test/']);
});

test('Retry-After is obeyed, also on a page that a script goes to', async () => {
  const site = await web({ '/': goTo('/busy'), '/busy': [answer(429, { 'retry-after': '2' }), html('<p>Served')] });
  expect((await rendered([`${site.origin}/`])).page.text).toBe('Served');
  const [, refused, next] = site.pages();
  expect(next.at - refused.at).toBeGreaterThanOrEqual(2000);
});

const reachFor = (host) => `
  <link rel=stylesheet href="http://${host}/css"><link rel=preconnect href="http://${host}"><script src="http://${host}/js"></script>
  <iframe src="http://${host}/frame"></iframe><img src="http://${host}/img"><script>
  fetch('http://${host}/fetch'); fetch('https://${host}/tls'); navigator.sendBeacon('http://${host}/beacon');
  new WebSocket('ws://${host}/socket'); new EventSource('http://${host}/events');
  new Worker(URL.createObjectURL(new Blob(["fetch('http://${host}/worker'); new WebSocket('ws://${host}/')"])));
  </script>`;

test('no request of a page reaches a private address that no seed names', async () => {
  const inside = await web();
  let connections = 0;
  inside.server.on('connection', () => connections++);
  const udp = createSocket('udp4').on('message', () => connections++);
  await once(udp.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void udp.close());
  const hosts = ['127.0.0.1', 'localhost', '[::ffff:7f00:1]', 'rebound.test'].map((name) => `${name}:${inside.port}`);
  const site = await web({
    '/': html(`<p>Story</p>${hosts.map(reachFor).join('')}<iframe src=/bounce></iframe><script>
      const peer = new RTCPeerConnection({ iceServers: [{ urls: ['stun:127.0.0.1:${udp.address().port}', 'turn:${hosts[0]}?transport=tcp'] }] });
      peer.createDataChannel(''); peer.setLocalDescription()</script>`),
    '/bounce': redirect(`${inside.origin}/`),
    '/script': goTo(`${inside.origin}/`),
  });
  const options = { resolver: async () => ['127.0.0.1'], render: { screenshots: true } };
  const { pages } = await rendered([`${site.origin}/`, `${site.origin}/script`], options);
  expect(connections).toBe(0);
  expect(pages).toMatchObject([{ outcome: 'ok', text: 'Story' }, { outcome: 'refused_address' }]);
  expect(pages[0].details.refused_hosts.sort()).toEqual(hosts.sort());

  await rendered([`${site.origin}/`], { ...options, allowPrivate: true });
  expect(paths(inside)).toEqual(
    expect.arrayContaining(['/css', '/js', '/frame', '/img', '/fetch', '/socket', '/worker']),
  );
});

test('file: addresses are not read', async () => {
  const file = import.meta.url;
  const site = await web({
    '/': html(`<p>Story</p><iframe src="${file}"></iframe><script>onload = () => (location = '${file}')</script>`),
    '/redirect': redirect(file),
  });
  const { pages } = await rendered([`${site.origin}/`, `${site.origin}/redirect`]);
  expect(pages).toMatchObject([{ outcome: 'ok', text: 'Story' }, { outcome: 'refused_address' }]);
});

test.each([0, 500])('a WebSocket that connects in %i ms works, and its first message is caught', async (delayMs) => {
  const site = await web({
    '/': html(
      `<body><script>new WebSocket('ws://' + location.host).onmessage = ({ data }) => document.body.append(data)</script>`,
    ),
  });
  site.server.on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1').update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    socket.write(
      `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept.digest('base64')}\r\n\r\n`,
    );
    socket.on('error', () => undefined).write('\x81\x04Live', 'latin1');
  });
  const resolver = () => sleep(delayMs, ['127.0.0.1']);
  const seed = site.origin.replace('127.0.0.1', 'live.test');
  expect((await rendered([seed], { resolver, allowPrivate: true })).page.text).toBe('Live');
});

test('with a proxy, everything goes through it with its credentials, and no name is resolved', async () => {
  const proxy = await web({ 'http://shop.test/': html(`<p>Shop</p>${reachFor('cdn.test')}`) });
  const resolved = [];
  const resolver = async (name) => Promise.reject(new Error(String(resolved.push(name))));
  const { page } = await rendered(['http://shop.test/'], {
    proxy: proxy.origin.replace('//', '//me:secret@'),
    resolver,
  });
  expect(page.text).toBe('Shop | Page http://cdn.test/frame');
  const plain = ['css', 'js', 'fetch', 'beacon', 'worker'].map((path) => `http://cdn.test/${path}`);
  expect(paths(proxy)).toEqual(expect.arrayContaining([...plain, 'CONNECT cdn.test:443', 'CONNECT cdn.test:80']));
  for (const { headers } of proxy.requests.filter(({ headers }) => headers)) {
    expect(headers['proxy-authorization']).toBe(`Basic ${btoa('me:secret')}`);
    expect(headers['user-agent']).toContain('Prismata');
  }
  expect(resolved).toEqual([]);
});
