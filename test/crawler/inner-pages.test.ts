import { expect, test } from 'vitest';
import { parseHtml } from '../../src/snapshot/index.js';
import { drawLinks } from '../../src/store/inner-links.js';
import { answer, crawled, html, redirect, web } from '../support/web.js';

const links = (addresses) => addresses.map((href) => `<a href="${href}">${href}</a>`).join('');
const WORDS = 'ash birch cedar elm fir hazel larch maple oak pine rowan yew'.split(' ');
const draw = (markup, count) =>
  drawLinks(parseHtml(markup, { url: 'http://www.shop.test/' }), { count, randomSeed: 1 });

const shop = () =>
  web({
    'http://old.test/': redirect('http://shop.test/en/'),
    'http://older.test/': redirect('http://shop.test/en/'),
    'http://shop.test/en/': html(links([...WORDS, ...WORDS.map((word) => `/private/${word}`)])),
    'http://shop.test/robots.txt': answer(200, {}, 'User-agent: *\nDisallow: /private'),
  });

test('inner pages follow the final address, obey robots.txt and depend on the random seed alone', async () => {
  const { origin: proxy } = await shop();
  const urls = async (randomSeed) => {
    const { rows } = await crawled([{ url: 'http://old.test/', rank: 7 }], { proxy, pagesPerSite: 4, randomSeed });
    const inner = { outcome: 'ok', seed: 'http://old.test/', rank: 7, url: expect.stringContaining('shop.test/en/') };
    expect(rows).toMatchObject([{ seed: null }, inner, inner, inner]);
    return rows.map(({ url }) => url);
  };
  const first = await urls(1);
  expect(await urls(1)).toEqual(first);
  expect(await urls(2)).not.toEqual(first);
});

test('seeds of one site share its budget, and a later run tops it up without fetching anything twice', async () => {
  const site = await shop();
  const seeds = ['http://old.test/', 'http://older.test/'];
  const whole = await crawled(seeds, { proxy: site.origin, pagesPerSite: 5 });
  expect(whole.rows).toHaveLength(6);
  const { study } = await crawled(seeds, { proxy: site.origin, pagesPerSite: 2 });
  site.requests.length = 0;
  expect((await crawled(seeds, { proxy: site.origin, pagesPerSite: 5, study })).outcomes).toEqual(whole.outcomes);
  await crawled(seeds, { proxy: site.origin, pagesPerSite: 5, study });
  expect(site.pages()).toHaveLength(3);
});

test('an endless calendar ends at the budget', async () => {
  let day = 0;
  const site = await web((url) => (url.endsWith('robots.txt') ? undefined : html(links([`/day/${++day}`]))));
  expect((await crawled([`${site.origin}/`], { pagesPerSite: 5 })).rows).toHaveLength(5);
  expect(site.pages()).toHaveLength(5);
});

test('a thousand addresses of one shape do not crowd out the rest', () => {
  const days = Array.from({ length: 1000 }, (_, day) => `/calendar?day=${day}`);
  expect(draw(links([...days, '/forum', '/reviews']), 3).filter((url) => url.includes('calendar'))).toHaveLength(1);
});

test('other sites, files and links that act are never drawn', () => {
  const unwanted = ['http://notshop.test/', 'mailto:a@shop.test', '/a.pdf', '/logout', '/?add-to-cart=3', '#top'];
  const markup = `${links([...unwanted, '//forum.shop.test/t?id=1&utm_source=x#last'])}<a rel=nofollow href=/b>b</a>`;
  expect(draw(markup, 10)).toEqual(['http://forum.shop.test/t?id=1']);
});
