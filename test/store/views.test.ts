import { expect, test } from 'vitest';
import { parseHtml, treeToJson } from '../../src/snapshot/index.js';
import { labelStudy, labelStudyWith, Views } from '../../src/store/index.js';
import { scriptedStudy } from '../support/annotated.js';
import { htmlCapture, studyOf } from '../support/study.js';
import { rowsOf } from '../support/web.js';

const A = 'https://a.test/';
const COMMENT = '<ol class="comment-list"><li class="comment">Good point</li></ol>';
const onDay = (day, more = {}) => ({ capturedAt: `2027-01-0${day}T00:00:00Z`, ...more });
const failed = (outcome) => ({ outcome, body: undefined });

test('a page shows its latest ok capture, or else its latest failure', async () => {
  const study = await studyOf([
    htmlCapture(A, 'New', onDay(2)),
    htmlCapture(A, 'Old', onDay(1)),
    htmlCapture(A, '', onDay(3, failed('timeout'))),
    htmlCapture('https://b.test/', '', onDay(2, failed('blocked'))),
    htmlCapture('https://b.test/', '', onDay(1, failed('timeout'))),
  ]);
  expect(await rowsOf(study, 'SELECT outcome, details FROM pages ORDER BY url')).toEqual([
    { outcome: 'ok', details: null },
    { outcome: 'blocked', details: null },
  ]);
  expect(await rowsOf(study, 'SELECT text FROM texts')).toEqual([{ text: 'New' }]);
});

test('a page stored twice counts once', async () => {
  const study = await studyOf({ [A]: COMMENT }, await studyOf({ [A]: COMMENT }));
  expect(
    await rowsOf(study, 'SELECT url FROM pages JOIN texts USING (page_id, url) JOIN paths USING (page_id, url)'),
  ).toEqual([{ url: A }]);
});

test('duplicates by address or content stay ok and keep their texts, but have no paths', async () => {
  const study = await studyOf([
    htmlCapture('https://0.test/', `${COMMENT}Visitor 2`, { finalUrl: A }),
    htmlCapture(A, COMMENT),
    htmlCapture('https://mirror.test/', `${COMMENT}<!-- token 81 -->`),
  ]);
  const rows = await rowsOf(study, 'FROM pages ORDER BY url');
  expect(rows.map(({ duplicate_of }) => duplicate_of)).toEqual([rows[1].page_id, null, rows[1].page_id]);
  expect(await rowsOf(study, 'SELECT DISTINCT url FROM texts')).toHaveLength(3);
  expect(await rowsOf(study, 'SELECT url FROM paths')).toEqual([{ url: A }]);
});

test('static and rendered captures are both shown, and never counted together', async () => {
  const body = { format: 'tree', bytes: Buffer.from(treeToJson(parseHtml(COMMENT, { url: A }).root)) };
  const study = await studyOf([htmlCapture(A, COMMENT), htmlCapture(A, '', onDay(2, { mode: 'rendered', body }))]);
  const counted = (options) => Views.with(study, options, (views) => views.rows('SELECT mode FROM counted_pages'));
  expect(await rowsOf(study, 'FROM pages WHERE duplicate_of IS NULL')).toHaveLength(2);
  expect(await counted({})).toEqual([{ mode: 'rendered' }]);
  expect(await counted({ mode: 'static' })).toEqual([{ mode: 'static' }]);
});

test('a rendered crawl in which every page failed is not taken for a static one', async () => {
  const study = await studyOf([htmlCapture(A, '', { mode: 'rendered', outcome: 'crashed', body: undefined })]);
  expect(await rowsOf(study, "SELECT getvariable('mode') AS mode")).toEqual([{ mode: 'rendered' }]);
});

test('the views show one label run, and never fill its gaps from another', async () => {
  const study = await studyOf({ [A]: 'First' });
  const builtin = study.runs()[0].label_run;
  const scripted = {
    name: 'scripted',
    judge: { decide: () => ({ origin: 'developer' }) },
    auditor: { audit: ({ elements }) => ({ origins: elements.map(() => 'hosted') }) },
  };
  expect(await labelStudyWith(study, scripted)).toBe(1);
  expect(await rowsOf(study, 'SELECT origin FROM texts')).toEqual([{ origin: 'hosted' }]);

  await studyOf({ 'https://b.test/': 'Second' }, study);
  const texts = (labels) => Views.with(study, { labels }, (views) => views.rows('SELECT text FROM texts'));
  expect(await texts(undefined)).toEqual([{ text: 'First' }]);
  expect(await texts(builtin)).toHaveLength(2);
  expect(await rowsOf(study, 'SELECT labelled FROM pages ORDER BY url')).toEqual([
    { labelled: true },
    { labelled: false },
  ]);
  expect(await labelStudy(study)).toBe(0);
  expect(await texts(undefined)).toHaveLength(2);
  await expect(texts('absent')).rejects.toThrow('no label run "absent"');
});

test('an open reader keeps its state while another process commits', async () => {
  const study = await studyOf({ [A]: 'First' });
  await Views.with(study, {}, async (views) => {
    await studyOf({ 'https://b.test/': 'Second' }, study);
    expect(await views.rows('FROM pages')).toHaveLength(1);
  });
  expect(await rowsOf(study, 'FROM pages')).toHaveLength(2);
});

test('zero-width text is a text but no path instance, and a control with no slot makes nothing critical', async () => {
  const host = (shadow, light) =>
    `<div class="found"><template shadowrootmode="open">Post${shadow}</template>${light}</div>`;
  const study = await scriptedStudy({
    'https://a.test/': '<p class="found">\u200b</p><div class="found">\u200d \u2060<a href="/">\u200bName</a></div>',
    'https://b.test/': '<p class="found">\u{e0041}</p>',
    'https://c.test/': host('', '<button></button><p><a href="/"></a></p>'),
    'https://d.test/': host('<slot></slot>', '<p hidden><button></button></p>'),
  });
  expect(await rowsOf(study, 'SELECT site, tag, critical FROM paths ORDER BY site')).toEqual([
    { site: 'a.test', tag: 'a', critical: false },
    { site: 'b.test', tag: 'p', critical: false },
    { site: 'c.test', tag: 'div', critical: false },
    { site: 'd.test', tag: 'div', critical: true },
  ]);
  expect(await rowsOf(study, "FROM texts WHERE site = 'a.test'")).toHaveLength(3);
});
