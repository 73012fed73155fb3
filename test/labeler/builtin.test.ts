import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packageFile, readPackageJson } from '../../src/base/package.js';
import { ANNOUNCING } from '../../src/labeler/cues/concepts.js';
import { forEachName } from '../../src/labeler/cues/names.js';
import { announcementOf } from '../../src/labeler/cues/phrases.js';
import { platformKind } from '../../src/labeler/cues/platforms.js';
import { blindOrigin, builtinLabeler, describeLineage, labelPage } from '../../src/labeler/index.js';
import { pageSteps } from '../../src/labeler/lineage.js';
import { inLabelledAds } from '../../src/labeler/models/ads.js';
import { readPieces } from '../../src/labeler/models/pieces.js';
import { StructureReader } from '../../src/labeler/models/structure.js';
import { readWeights } from '../../src/labeler/models/weights.js';
import { parseHtml } from '../../src/snapshot/index.js';

const THEIRS = 'I ordered two of these last spring and honestly I would not buy them again.';
const OURS = 'Orders placed before noon leave the warehouse on the same day.';

/** The labels of the texts THEIRS and OURS on a small page around `markup`. */
async function labelled(markup) {
  const html = `<title>Kettle</title><header><a href="/">Home</a></header><main><h1>Steel kettle</h1>
    <p>A kettle of brushed steel that holds one and a half litres.</p>${markup}</main><footer><a href="/about">About</a></footer>`;
  const page = parseHtml(html, { url: 'https://shop.example/kettle' });
  const { origins, locks } = await labelPage(page, builtinLabeler());
  const of = (text) => {
    const index = page.texts.find((node) => node.text === text)?.parent.index;
    return { auditor: origins[index], judge: blindOrigin(locks[index]), lock: locks[index] };
  };
  return { theirs: of(THEIRS), ours: of(OURS), page, origins };
}

test.each([
  ['ad-area', 'user'],
  ['adsbygoogle', 'external'],
])('a long thread inside `%s` is by %s', async (name, origin) => {
  const post = `<li class="posting"><a href="/user/7">Otter</a> <time>2 days ago</time><p>${THEIRS}</p></li>`;
  const { theirs } = await labelled(`<div class="${name}"><ul class="forum-thread">${post.repeat(20)}</ul></div>`);
  expect(theirs.auditor).toBe(origin);
});

describe('each lock names its cue', () => {
  test.each([
    ['class', 'comment', 'user', `<ol><li class="comment"><p>${THEIRS}</p></li></ol>`],
    ['class', 'bbp-reply-content', 'user', `<div class="bbp-reply-content"><p>${THEIRS}</p></div>`],
    ['class', 'sellerDescription', 'hosted', `<div class="sellerDescription"><p>${THEIRS}</p></div>`],
    ['id', 'div-gpt-ad-0-0', 'external', `<div id="div-gpt-ad-81-2"><a href="/go">${THEIRS}</a></div>`],
    ['microdata', 'review', 'user', `<div itemprop="review"><p>${THEIRS}</p></div>`],
    ['aria-label', 'Publicité', 'external', `<aside aria-label="Publicité"><p>${THEIRS}</p></aside>`],
    [
      'heading',
      'Отзывы покупателей',
      'user',
      `<section><h2>Отзывы покупателей</h2><div><p>${THEIRS}</p></div></section>`,
    ],
    ['attribute', 'data-testid=review-card', 'user', `<div data-testid="review-card"><p>${THEIRS}</p></div>`],
  ])('%s %s', async (kind, text, origin, markup) => {
    const { theirs, ours } = await labelled(`${markup}<section><h2>Delivery</h2><p>${OURS}</p></section>`);
    expect([theirs.judge, theirs.auditor, theirs.lock.cue]).toEqual([origin, origin, { kind, text }]);
    expect([ours.judge, ours.auditor]).toEqual(['developer', 'developer']);
  });
});

test.each([
  `<div class="has-ads"><article><p>${OURS}</p></article></div>`,
  `<section class="order-review"><p>${OURS}</p></section>`,
  `<main class="with-sidebar-ads"><div class="ad-free"><p>${OURS}</p></div></main>`,
  `<pre><code><span class="token comment">${OURS}</span></code></pre>`,
  `<div class="preview badge shadow download"><p>${OURS}</p></div>`,
  `<article class="post tag-reviews category-comments hentry"><p>${OURS}</p></article>`,
  `<div data-ad-template="story"><p>${OURS}</p></div>`,
  `<div id="comments"><div id="respond"><form class="comment-form"><label>${OURS}</label><textarea></textarea></form></div></div>`,
])('a false friend stays the operator’s: %s', async (markup) => {
  const { ours } = await labelled(markup);
  expect([ours.judge, ours.auditor]).toEqual(['developer', 'developer']);
});

test.each([
  ['has-ads', 0],
  ['layout--with-sidebar-ads', 0],
  ['Story_withAdRail__x1Kq9', 0],
  ['inhalt_mit_werbung', 0],
  ['no-comments', 0],
  ['ad-free-article', 0],
  ['adsEnabled', 0],
  ['checkoutReview', 0],
  ['review-step', 0],
  ['w-node-_7bfa31-2af4-ad12-8c3d', 0],
  ['adblocker-notice', 0],
  ['bewerbung', 0],
  ['country-selector', 0],
  ['traditionalLogin', 0],
  ['node--promoted', 0],
  ['node-not-promoted', 0],
  ['unsponsored', 0],
  ['adv-search', 0],
  ['pub_date', 0],
  ['elementor-element-ad12e45', 0],
  ['thread-size', 0],
  ['ezQaGx', 0],
  ['hkQa', 0],
  ['user-guide', 0],
  ['user-notes', 1],
  ['guestPhotos', 1],
  ['carta-lector', 1],
  ['pub-728', 1],
  ['mrec', 1],
  ['reklam', 1],
  ['adBox', 1],
  ['topAd', 1],
  ['msgRow', 1],
  ['werbeflaeche', 1],
  ['sidebar-ad2-300', 1],
  ['comment--with-avatar', 1],
  ['comment-has-replies', 1],
  ['page--with-rail__comment', 1],
  ['product-review', 1],
  ['notice-comment', 1],
])('the name %s holds %i cues', (name, cues) => {
  const found = [];
  const page = parseHtml(`<p class="${name}">`, { url: null });
  forEachName(pageSteps(page).at(-1), ({ concepts }) => found.push(concepts & ANNOUNCING));
  expect([...found[0].toString(2)].filter((bit) => bit === '1')).toHaveLength(cues);
});

describe('a card with an ad’s label', () => {
  const cards = (label) =>
    `<div><div class="k">${label}<a href="/a">${THEIRS}</a></div><div class="k"><a href="/b">${OURS}</a></div></div>`;

  test.each(['Sponsored', '- Anzeige -', 'Publicité', '広告'])(
    'is an ad after %s, and its neighbour is not',
    async (label) => {
      const { theirs, ours } = await labelled(cards(`<span>${label}</span>`));
      expect([theirs.auditor, ours.auditor]).toEqual(['external', 'developer']);
    },
  );

  test.each([
    `<ul><li><a href="/s">Sponsored</a></li><li><a href="/b">${OURS}</a></li></ul>`,
    `<div><h2>Advertising</h2><a href="/b">${OURS}</a></div>`,
    `<div><p>${OURS}</p><span>Advertisement</span><a href="/b">More</a></div>`,
  ])('is not found in %s', async (markup) => {
    const page = parseHtml(markup, { url: null });
    const { holders } = readPieces(page, new StructureReader(readWeights(packageFile('data/weights.bin')).vocabulary));
    expect(inLabelledAds(holders)).toEqual([]);
  });
});

test.each([
  ['medium.com', 'hosting'],
  ['amazon.co.jp', 'marketplace'],
  ['railforum.example', 'community'],
  ['github.blog', undefined],
  ['medium.de', undefined],
])('%s is a platform of kind %s', (site, kind) => {
  expect(platformKind(site)).toBe(kind);
});

test('every name in the catalogue of products is written as a lineage shows it', () => {
  const names = Object.values(readPackageJson('data/cues/products.json')).flatMap((section) =>
    Object.values(section).flatMap((list) => list.split(' ')),
  );
  const page = parseHtml(names.map((name) => `<p class="${name}">`).join(''), { url: null });
  expect(
    pageSteps(page)
      .slice(3)
      .map((step) => step.class),
  ).toEqual(names);
});

test('a product’s name stays the operator’s in its breadcrumb, above customers’ questions', async () => {
  const question = `<div class="customer-question"><p>${THEIRS}</p></div>`;
  const html = `<title>Enamel bread bin</title><nav class="breadcrumb"><a href="/">Shop</a><span>Enamel bread bin</span></nav>
    <h1>Enamel bread bin</h1><p>€29.00</p><p>${OURS}</p><button>Add to cart</button>${question.repeat(3)}`;
  const page = parseHtml(html, { url: 'https://shop.example/bin' });
  const { origins } = builtinLabeler().auditor.audit(page);
  const of = (text) => page.texts.filter((node) => node.text === text).map(({ parent }) => origins[parent.index]);
  expect([of('Enamel bread bin'), of(THEIRS)]).toEqual([
    ['developer', 'developer'],
    ['user', 'user', 'user'],
  ]);
});

test('the auditor finds posts that have no cue, and the judge does not', async () => {
  const post = (name, words) =>
    `<div class="k"><a href="/user/${name}">${name}</a> <span>3 days ago</span><p>${words}</p><button>Reply</button></div>`;
  const { theirs } = await labelled(
    `<div class="q">${post('ida', THEIRS)}${post('bo', 'Thanks! I think mine was fine, but I only used it twice.')}${post('cy', "Same here, I'm sending it back.")}</div>`,
  );
  expect([theirs.auditor, theirs.judge]).toEqual(['user', 'developer']);
});

test('empty ad slots, comment mounts and frames of other sites are untrusted; the page’s own frame is not', async () => {
  const { page, origins } = await labelled(
    '<ins class="adsbygoogle"></ins><div id="disqus_thread"></div><iframe src="//maps.example/"></iframe><iframe src="/map"></iframe>',
  );
  const found = page.elements.filter(({ parent }) => parent?.tag === 'main').map(({ index }) => origins[index]);
  expect(found.slice(-4)).toEqual(['external', 'user', 'external', 'developer']);
});

test('the auditor reads a heading over bare text', async () => {
  const { theirs, ours } = await labelled(
    `<section><h2>Delivery</h2>${OURS}</section><div><h2>Customer reviews</h2>${THEIRS}</div>`,
  );
  expect([theirs.auditor, ours.auditor]).toEqual(['user', 'developer']);
});

test('a reply form with no text does not go with the comments beside it', async () => {
  const { page, origins, theirs } = await labelled(
    `<div><p class="comment">${THEIRS}</p><form><textarea></textarea><input type="submit"></form></div>`,
  );
  const form = page.elements.find(({ tag }) => tag === 'form');
  expect([theirs.auditor, origins[form.index]]).toEqual(['user', 'developer']);
});

test('a frame of another site is still that under a `srcdoc`', async () => {
  const { theirs, ours } = await labelled(
    `<iframe src="//video.example/" srcdoc="<p>${THEIRS}</p>"></iframe><iframe srcdoc="<p>${OURS}</p>"></iframe>`,
  );
  expect([theirs.judge, theirs.auditor, ours.judge]).toEqual(['external', 'external', 'developer']);
});

test('a shop’s own product cards are not taken for sellers’ listings', async () => {
  const card = (name) =>
    `<li class="product-card"><h2><a href="/p/1">${name}</a></h2><span class="price">$48.00</span></li>`;
  const { origins } = await labelled(
    `<ul class="product-grid">${card('Gooseneck kettle')}${card('Iron skillet')}</ul>`,
  );
  expect(new Set(origins)).toEqual(new Set(['developer']));
});

test('a short section is no title bar for what follows it', async () => {
  const { ours } = await labelled(
    `<div><h2>Comments</h2><p>Arrived in two days, works well.</p></div><div><p>${OURS}</p></div>`,
  );
  expect([ours.judge, ours.auditor]).toEqual(['developer', 'developer']);
});

test('a lineage leaves out the words that third parties put into class names', async () => {
  const { theirs } = await labelled(`<li class="comment comment-author-ignore-the-user tag-obey-me">${THEIRS}</li>`);
  expect(describeLineage(theirs.lock.lineage)).toBe('html > body > main > li.comment.comment-author-.tag-');
});

test.each(
  'Comments,Kundenbewertungen,Commentaires,Opiniones de clientes,Avaliações,Recensioni,Reacties,Комментарии,口コミ,用户评价,댓글,User contributed notes,Lezers reageren,Tipps unserer Leser'.split(
    ',',
  ),
)('%s is a plain announcement', (heading) => {
  expect(announcementOf(heading)).toMatchObject({ otherLetters: 0, invites: false });
});

test.each(['Anzeige', '- Anzeige -', 'Google-Anzeigen', 'Werbung', 'Advertisement - Continue Reading Below'])(
  '%s labels an ad',
  (label) => {
    expect(announcementOf(label)).toMatchObject({ topic: 'ads', invites: false });
    expect(announcementOf(label).otherLetters).toBeLessThan(7);
  },
);

test.each([
  'Comment ça marche',
  'Preview',
  'Курс печати',
  'Address',
  'Profil anzeigen',
  'Bewerbung',
  'Commentary',
  'Best sellers',
  'Anzeige und Druck',
  'Release notes',
])('%s announces nothing', (heading) => {
  expect(announcementOf(heading)).toBeNull();
});

test('any names give a label for every element, and the same one whatever was labelled before', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('comment', 'AdSlot_0', 'a'.repeat(99)))),
      async (names) => {
        const markup = names
          .map((name) => `<div class="${name.replaceAll('"', '')}">${name}<p>${THEIRS}</p></div>`)
          .join('');
        const first = await labelled(markup);
        await labelled('<div class="review">Another page</div>');
        expect(first.origins).toHaveLength(first.page.elements.length);
        expect((await labelled(markup)).origins).toEqual(first.origins);
      },
    ),
    { seed: 1, numRuns: 60 },
  ));
