import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readPage, Views } from '../../src/store/index.js';
import { answer, crawled, HTML, html, redirect, rowsOf, secureWeb, web } from '../support/web.js';

test('a slow drip and a silent server time out, free their sockets and hold up nobody', async () => {
  let closed = 0;
  const drip = (response) => {
    const timer = setInterval(() => response.write('x'), 50);
    response.writeHead(200, HTML).on('close', () => clearInterval(timer) ?? closed++);
  };
  const site = await web({ 'http://drip.test/': drip, 'http://mute.test/': (r) => r.on('close', () => closed++) });
  const order = [];
  const { rows } = await crawled(['http://drip.test/', 'http://mute.test/', 'http://quick.test/'], {
    proxy: site.origin,
    timeoutMs: 1500,
    onPage: ({ outcome }) => order.push(outcome),
  });
  expect(rows.map(({ outcome }) => outcome)).toEqual(['timeout', 'timeout', 'ok']);
  expect(order[0]).toBe('ok');
  expect(closed).toBe(4);
});

test('redirects are recorded, bounded and checked against robots.txt at each hop', async () => {
  const site = await web({
    'http://loop.test/': redirect('/again'),
    'http://loop.test/again': redirect('/'),
    'http://moved.test/': redirect('http://new.test/home#top'),
    'http://sly.test/': redirect('http://new.test/private'),
    'http://stub.test/': html('<meta http-equiv="Refresh" content="0; URL=/de/">'),
    'http://new.test/robots.txt': answer(200, {}, 'User-agent: *\nDisallow: /private'),
  });
  const seeds = ['loop', 'moved', 'sly', 'stub'].map((name) => `http://${name}.test/`);
  const [loop, moved, sly, stub] = (await crawled(seeds, { proxy: site.origin })).rows;
  expect(loop.outcome).toBe('too_many_redirects');
  expect(JSON.parse(loop.details).redirects).toHaveLength(11);
  expect(moved).toMatchObject({ outcome: 'ok', final_url: 'http://new.test/home', site: 'new.test' });
  expect(sly.outcome).toBe('robots_disallowed');
  expect(stub).toMatchObject({ outcome: 'ok', final_url: 'http://stub.test/de/' });
  expect(site.pages().map(({ url }) => url)).not.toContain('http://new.test/private');
});

test('credentials stay with their origin and out of the study', async () => {
  const site = await web({
    'http://a.test/': redirect('http://a.test/next'),
    'http://a.test/next': redirect('http://b.test/'),
  });
  const proxy = `http://me:hunter2@127.0.0.1:${site.port}`;
  const { study, rows } = await crawled(['http://ann:hunter2@a.test/'], { proxy });
  const basic = (pair) => `Basic ${btoa(pair)}`;
  expect(site.pages().map(({ headers }) => headers.authorization)).toEqual([
    basic('ann:hunter2'),
    basic('ann:hunter2'),
    undefined,
  ]);
  expect(site.requests[0].headers['proxy-authorization']).toBe(basic('me:hunter2'));
  expect(JSON.stringify([rows, study.runs()])).not.toContain('hunter2');
});

test('bombs, endless bodies, files and cut bodies never become pages', async () => {
  const spaces = Buffer.alloc(64 * 2 ** 20, ' ');
  const packed = (encoding, bytes) => answer(200, { ...HTML, 'content-encoding': encoding }, bytes);
  const endless = (type) => (response) => {
    const pour = () => response.write(spaces.subarray(0, 2 ** 20));
    response.writeHead(200, { 'content-type': type }).on('drain', pour);
    pour();
  };
  const cut = (response) =>
    response.writeHead(200, { ...HTML, 'content-length': 999 }).write('<p>Half', () => response.destroy());
  const cases = {
    gzip: [packed('gzip', gzipSync(spaces, { level: 1 })), 'too_large'],
    brotli: [
      packed('br', brotliCompressSync(spaces, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })),
      'too_large',
    ],
    endless: [endless('text/html'), 'too_large'],
    stream: [endless('video/mp4'), 'not_html'],
    video: [html(Buffer.from('\0\0\0\x18ftypmp42\0\0\0\0'.repeat(99))), 'not_html'],
    cut: [cut, 'truncated'],
    cutgzip: [packed('gzip', gzipSync('<p>Some text</p>').subarray(0, -12)), 'truncated'],
    mends: [[cut, html('<p>Whole</p>')], 'ok'],
    gone: [answer(404, HTML, '<p>Gone</p>'), 'http_error'],
    forbidden: [answer(403), 'blocked'],
  };
  const byUrl = (at) =>
    Object.fromEntries(Object.entries(cases).map(([name, pair]) => [`http://${name}.test/`, pair[at]]));
  const site = await web(byUrl(0));
  const { study, outcomes } = await crawled(Object.keys(byUrl(0)), { proxy: site.origin });
  expect(outcomes).toEqual(byUrl(1));
  expect(site.pages().filter(({ url }) => url === 'http://cut.test/')).toHaveLength(3);
  expect(await rowsOf(study, 'SELECT text FROM texts')).toEqual([{ text: 'Whole' }]);
});

test('bytes are decoded as a browser does, and stored raw', async () => {
  const cyrillic = Buffer.from([0xce, 0xf2, 0xe7, 0xfb, 0xe2, 0xfb]);
  const page = (type, ...parts) =>
    answer(200, { 'content-type': type }, Buffer.concat(parts.map((p) => Buffer.from(p))));
  const site = await web({
    '/header': page('text/html; charset=windows-1251', '<meta charset=utf-8><p>', cyrillic),
    '/meta': page('text/html', `<!--${' '.repeat(3000)}--><meta charset=windows-1251><b>`, cyrillic),
    '/mark': page('text/html; charset=iso-8859-1', '\ufeff<i>Отзывы'),
    '/wide': page('text/html', Buffer.from('\ufeff<u>Отзывы', 'utf16le')),
  });
  const { study } = await crawled(['/header', '/meta', '/mark', '/wide'].map((path) => site.origin + path));
  expect(await rowsOf(study, 'SELECT text, count(*) AS pages FROM texts GROUP BY text')).toEqual([
    { text: 'Отзывы', pages: 4 },
  ]);
  await Views.with(study, {}, async (views) => {
    for await (const stored of views.storedPages()) expect(readPage(stored).texts[0].text).toBe('Отзывы');
  });
});

test('an unknown host, a bad certificate and a closed port have their own outcomes', async () => {
  const secure = await secureWeb();
  const closed = await web();
  closed.server.close();
  const resolver = async () => Promise.reject(Object.assign(new Error('No such name'), { code: 'ENOTFOUND' }));
  const seeds = [closed.origin, 'http://nowhere.test/', secure.origin];
  const { rows } = await crawled(seeds, { resolver });
  expect(rows.map(({ outcome }) => outcome)).toEqual(['connection_error', 'dns_error', 'tls_error']);
  expect(rows[2].reason).toContain('SELF_SIGNED');
  expect(secure.requests).toEqual([]);
});

test('a bare domain is tried over https, then http; a full URL only as given', async () => {
  const site = await web();
  const { rows } = await crawled([{ url: 'https://bare.test/', bare: true }, 'https://full.test/'], {
    proxy: site.origin,
  });
  expect(rows).toMatchObject([
    { url: 'https://bare.test/', final_url: 'http://bare.test/', outcome: 'ok' },
    { outcome: 'connection_error' },
  ]);
  expect(site.requests.map(({ url }) => url).filter((url) => url.includes('bare'))).toEqual([
    'CONNECT bare.test:443',
    'http://bare.test/robots.txt',
    'http://bare.test/',
  ]);
});

test('several Content-Type headers are read as one', async () => {
  const body = Buffer.from('<p>\xc4\xe0', 'latin1');
  const types = {
    '/a': ['text/html; charset=windows-1251', 'text/html'],
    '/b': ['text/plain; charset=koi8-r', 'text/html; x=",text/plain"; charset="windows-1251"', '*/*', 'junk'],
    '/c': ['text/plain; charset=windows-1251', 'text/html'],
    '/d': ['text/html', 'text/plain'],
  };
  const site = await web((path) => types[path] && answer(200, { 'content-type': types[path] }, body));
  const { study } = await crawled(Object.keys(types).map((path) => site.origin + path));
  const rows = await rowsOf(study, 'SELECT text, outcome FROM pages LEFT JOIN texts USING (url) ORDER BY url');
  expect(rows.map(({ text, outcome }) => text ?? outcome)).toEqual(['Да', 'Да', 'Äà', 'not_html']);
});
