import { expect, test } from 'vitest';
import { AddressGuard } from '../../src/crawler/index.js';
import { Study } from '../../src/store/index.js';
import { scratch } from '../support/study.js';
import { crawled, hosts, redirect, rowsOf, web } from '../support/web.js';

// These tests only ask the guard; nothing is sent.
test.each([
  'http://10.1.2.3/',
  'http://2130706433/',
  'http://0.0.0.0/',
  'http://100.64.0.1/',
  'http://[::1]/',
  'http://[::ffff:192.168.0.1]/',
  'http://[::127.0.0.1]/',
  'http://[64:ff9b::10.0.0.1]/',
  'http://[fd00::1]/',
  'http://[fe80::1]/',
  'http://app.localhost./',
  'file:///notes.html',
])('the guard refuses %s', (url) => {
  expect(() => new AddressGuard().check(new URL(url))).toThrow(expect.objectContaining({ outcome: 'refused_address' }));
});

test('the guard passes public addresses, and refuses a name with any private one', async () => {
  const guard = new AddressGuard({ resolver: async (name) => name.split(',') });
  guard.check(new URL('https://[2600::1]/'));
  expect(await guard.resolve('11.0.0.1,64:ff9b::11.0.0.1')).toHaveLength(2);
  await expect(guard.resolve('11.0.0.1,::ffff:10.0.0.1')).rejects.toThrow('private address');
});

test('a private address is reached only where a seed names it', async () => {
  const inner = await web();
  const outer = await web({
    '/literal': redirect(`${inner.origin}/`),
    '/name': redirect(`http://inner.test:${inner.port}/`),
  });
  const seeds = [`${outer.origin}/`, `${outer.origin}/literal`, `${outer.origin}/name`];
  const resolver = async () => ['127.0.0.1'];
  const outcomes = async (options) => (await crawled(seeds, options)).rows.map(({ outcome }) => outcome);
  expect(await outcomes({ resolver })).toEqual(['ok', 'refused_address', 'refused_address']);
  expect(inner.requests).toEqual([]);
  expect(await outcomes({ resolver, allowPrivate: true })).toEqual(['ok', 'ok', 'ok']);
});

test('an outage pauses the crawl and costs no page', async () => {
  let state = 'up';
  const site = await web((url) => {
    if (state === 'up' && url.includes('site20.')) state = 'down';
    return state === 'down' ? (response) => response.destroy() : undefined;
  });
  const notices = [];
  function onNotice(message) {
    // By then all of a page's tries would be spent.
    if (notices.push(message) === 1) setTimeout(() => (state = 'back'), 1500);
  }
  const { rows } = await crawled(hosts(60), { proxy: site.origin, concurrency: 15, onNotice });
  expect(notices).toEqual([expect.stringContaining('paused'), expect.stringContaining('back')]);
  expect(rows.map(({ outcome }) => outcome)).toEqual(Array(60).fill('ok'));
});

test('many dead hosts are no outage while another host answers', async () => {
  const site = await web((url) => (url.includes('//site') ? (response) => response.destroy() : undefined));
  const { study } = await crawled(['http://alive.test/'], { proxy: site.origin });
  const { rows } = await crawled(hosts(12), { proxy: site.origin, study });
  expect(rows.map(({ outcome }) => outcome)).toEqual(['ok', ...Array(12).fill('connection_error')]);
});

test('a proxy that is not there stops the crawl and uses up no seed', async () => {
  const proxy = await web();
  proxy.server.close();
  const study = Study.openOrCreate(scratch());
  await expect(crawled(hosts(2), { proxy: proxy.origin, study })).rejects.toThrow('The proxy is unreachable');
  expect(await rowsOf(study, 'FROM pages')).toEqual([]);
});

test('a busy thread does not cost a host its first address', async () => {
  const site = await web();
  const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
  // Nothing listens on the second address.
  const resolver = () =>
    new Promise((resolve) => {
      setImmediate(resolve, ['127.0.0.1', '127.0.0.2']);
      setImmediate(stall);
    });
  const { rows } = await crawled([`http://two.test:${site.port}/`], { resolver, allowPrivate: true });
  expect(rows).toMatchObject([{ outcome: 'ok' }]);
});
