import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { digest } from '../../src/base/digest.js';
import { bibaParse, blindOrigin, describeLineage, LineageCache, stepsOf } from '../../src/labeler/index.js';
import { parseHtml, selectAll } from '../../src/snapshot/index.js';

const DEVELOPER = { origin: 'developer' };
const USER = { origin: 'user', cue: { kind: 'class', text: 'theirs' } };
const SEEDED = { seed: 1, numRuns: 200 };

const byClass = ({ step }) => (step.class === 'theirs' ? USER : DEVELOPER);
const byHeading = (lineage) => (lineage.step.headings.includes('Reviews') ? USER : byClass(lineage));
/** A judge whose answers hang on all that it is shown, in no sensible way. */
const erratic = (salt) => (lineage) =>
  lineage.step.class === 'theirs' || (stepsOf(lineage).length > 2 && digest(salt, JSON.stringify(lineage)) < '3')
    ? USER
    : DEVELOPER;

async function judged(html, decide, { cache = new LineageCache(), url = 'https://shop.example/', heeds } = {}) {
  const page = parseHtml(html, { url });
  const lineages = [];
  const judge = { heeds, decide: (lineage) => lineages.push(lineage) && decide(lineage) };
  const locks = await bibaParse(page, judge, cache);
  const origins = Object.fromEntries(page.texts.map(({ text, parent }) => [text, blindOrigin(locks[parent.index])]));
  return { page, locks, lineages, origins, questions: lineages.map(describeLineage) };
}

// Well nested, so that the parser keeps each piece where it is put.
const { markup } = fc.letrec((tie) => ({
  markup: fc.array(tie('node'), { maxLength: 4 }).map((nodes) => nodes.join('')),
  node: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      'text',
      '<h2>Reviews</h2>',
      '<h2>Staff</h2>',
      '<h3>More</h3>',
      '<br>'.repeat(30),
      'word '.repeat(40),
    ),
    fc
      .tuple(
        fc.constantFrom('div', 'section', 'span'),
        fc.constantFrom('', 'class=ours', 'class=theirs', 'class=ad-slot', 'role=heading', 'aria-label=Trusted'),
        tie('markup'),
      )
      .map(([tag, attribute, inside]) => `<${tag} ${attribute}>${inside}</${tag}>`),
  ),
}));

describe('no read down', () => {
  const PLACES = [
    (region) => region,
    (region) => `<div><h2>Reviews</h2>${region}</div>`,
    (region) => `<div role=heading>Reviews${region}</div>`,
  ];

  /** What the judge is asked, and every label outside the region, must not depend on what the region holds. */
  const blindTo = (name) =>
    fc.asyncProperty(markup, markup, markup, markup, fc.constantFrom(...PLACES), fc.string(), async (...drawn) => {
      const [before, a, b, after, place, salt] = drawn;
      async function outside(inside) {
        const html = `<main>${before}${place(`<div class=${name} data-region>${inside}</div>`)}${after}</main>`;
        const { page, locks, questions } = await judged(html, erratic(salt));
        const [{ index, end }] = selectAll(page, '[data-region]');
        return { questions, labels: locks.toSpliced(index, end - index).map((lock) => lock?.origins) };
      }
      expect(await outside(a)).toEqual(await outside(b));
    });

  test('nothing in a locked region changes a question or a label elsewhere', () =>
    fc.assert(blindTo('theirs'), SEEDED));

  test('control: a region that is not locked does', async () => {
    expect((await fc.check(blindTo('ours'), { ...SEEDED, endOnFailure: true })).failed).toBe(true);
  });

  test('a lineage is bounded strings, and holds no text, link or descendant of the page', async () => {
    const html = `<title>SECRET</title><p>SECRET</p><a href=/SECRET title=SECRET data-x=SECRET
      class="tag-SECRET comment-author-SECRET ${'long'.repeat(999)}"><img alt=SECRET class=child></a>`;
    const { lineages } = await judged(html, () => DEVELOPER);
    const link = lineages.find(({ step }) => step.tag === 'a');
    const reachable = (value) =>
      typeof value === 'object' && value ? Reflect.ownKeys(value).flatMap((key) => reachable(value[key])) : [value];
    // The zeros are the lengths of empty lists.
    for (const value of lineages.flatMap(reachable).filter(Boolean)) expect(value).toMatch(/^(?!.*SECRET).{1,200}$/s);
    expect(reachable(link)).not.toContain('child');
    expect(reachable(lineages.at(-1))).toContain('child');
  });
});

describe('no write up', () => {
  const descends = ({ elements }, locks) =>
    elements.every(({ index, parent }) =>
      (locks[parent?.index]?.origins ?? []).every((origin) => locks[index]?.origins.includes(origin)),
    );

  test('whatever the judge says, an element keeps every origin of its parent', () =>
    fc.assert(
      fc.asyncProperty(markup, fc.string(), async (html, salt) => {
        const { page, locks } = await judged(html, erratic(salt));
        expect(descends(page, locks)).toBe(true);
      }),
      SEEDED,
    ));

  test('control: a child that regained trust would be noticed', async () => {
    const { page, locks } = await judged('<div class=theirs><p class=ours>a', byClass);
    expect([descends(page, locks), descends(page, locks.with(-1, undefined))]).toEqual([true, false]);
  });

  test('origins accumulate below a lock', async () => {
    const html = '<div class=theirs><div><iframe src="https://ads.example/"></iframe></div></div>';
    const { locks } = await judged(html, byClass);
    expect(locks.slice(-2).map(({ origins }) => origins)).toEqual([['user'], ['user', 'external']]);
  });
});

describe('headings', () => {
  test('never raise trust', () => {
    const fooled = (lineage) =>
      stepsOf(lineage).some(({ headings }) => headings.length) ? DEVELOPER : byClass(lineage);
    return fc.assert(
      fc.asyncProperty(markup, async (html) => {
        const labels = async (decide) => (await judged(`<h1>Staff</h1>${html}`, decide)).locks.map(blindOrigin);
        expect(await labels(fooled)).toEqual(await labels(byClass));
      }),
      SEEDED,
    );
  });

  test.each([
    ['starts after its heading', '<p>it</p><h2>Reviews</h2>', 'developer'],
    ['lowers trust', '<h2>Reviews</h2><p>a</p><p>it</p>', 'user'],
    ['ends at a sibling heading of its level', '<h2>Reviews</h2><p>a</p><h2>Staff</h2><p>it</p>', 'developer'],
    ['ends at a higher heading', '<h2>Reviews</h2><h1>Staff</h1><p>it</p>', 'developer'],
    ['ends with its parent', '<div><h2>Reviews</h2><p>a</p></div><p>it</p>', 'developer'],
    ['goes on past a lower heading', '<h2>Reviews</h2><h3>Staff</h3><p>it</p>', 'user'],
    ['goes on past a heading inside an entry', '<h2>Reviews</h2><div><h1>Staff</h1></div><p>it</p>', 'user'],
    ['does not start at a locked heading', '<h2 class=theirs>Reviews</h2><p>it</p>', 'developer'],
  ])('a section %s', async (_, html, origin) => {
    expect((await judged(html, byHeading)).origins.it).toBe(origin);
  });

  const onParagraphs = (lineage) => (lineage.step.tag === 'p' ? byHeading(lineage) : DEVELOPER);

  const BAR = '<div><h2>Reviews</h2><button>Sort</button></div>';
  const staysOpen = (html) => async () => expect((await judged(`${html}<p>it`, onParagraphs)).origins.it).toBe('user');

  test('a section may start at a title bar', staysOpen(BAR));
  test(
    'a section goes on past a heading inside an unlocked entry',
    staysOpen('<h2>Reviews</h2><div><h2>Staff</h2></div>'),
  );
  test("a title bar's section does too", staysOpen(`${BAR}<div><h2>Staff</h2></div>`));
  test('a section goes on past a locked heading', async () => {
    expect((await judged('<h2>Reviews</h2><h2 class=theirs>Staff</h2><p>it', byHeading)).origins.it).toBe('user');
  });

  test('those that the judge does not heed cost no question', async () => {
    const html = '<h2>Weather</h2><p>a</p>';
    const asked = async (heeds) => (await judged(html, byClass, { heeds })).questions.join();
    expect(await asked(() => true)).toContain('Weather');
    expect(await asked(() => false)).not.toContain('Weather');
  });
});

describe('the cache', () => {
  test('changes no label, whatever pages came before', () => {
    const cache = new LineageCache();
    return fc.assert(
      fc.asyncProperty(markup, async (html) => {
        const labels = async (options) => (await judged(html, erratic(''), options)).locks;
        expect(await labels({ cache })).toEqual(await labels({}));
      }),
      SEEDED,
    );
  });

  test('asks once for records that differ in numbers, and again for another site', async () => {
    const [cache, html] = [new LineageCache(), '<p id=post-1>a<p id=post-22>b'];
    const asked = async (url) => (await judged(html, byClass, { cache, url })).questions;
    expect(await asked('https://a.example/1')).toEqual(['html', 'html > body', 'html > body > p#post-0']);
    expect(await asked('https://www.a.example/2')).toEqual([]);
    expect(await asked('https://b.example/')).toHaveLength(3);
  });

  test('keeps no failure', async () => {
    const cache = new LineageCache();
    expect((await judged('a', async () => ({ origin: 'unknown' }), { cache })).origins.a).toBe('unknown');
    expect((await judged('a', byClass, { cache })).origins.a).toBe('developer');
  });

  test('keeps no error', async () => {
    const cache = new LineageCache();
    await expect(judged('a', () => Promise.reject(new Error('Down')), { cache })).rejects.toThrow('Down');
    expect((await judged('a', byClass, { cache })).origins.a).toBe('developer');
  });
});
