import { expect, test } from 'vitest';
import { validate } from '../../src/evaluation/index.js';
import { labelStudyWith, Views } from '../../src/store/index.js';
import { annotationFile, scriptedLabeler, scriptedStudy } from '../support/annotated.js';
import { prismata } from '../support/study.js';

// Each text has ten characters.
const PAGES = {
  'https://a.test/':
    '<h1>Operator 1</h1><p id="x" class="found cue">Comment 01</p><p id="y" class="cue">Comment\u001b02</p><p class="found">Operator 2</p>',
  'https://b.test/thread': '<h1>Operator 3</h1><p id="x" class="found">Comment 03</p>',
};
const user = (selector) => ({ selector, origin: 'user' });
const whole = (url, labelled_by, selector, more = {}) => ({
  url,
  labelled_by,
  exhaustive: true,
  marks: [user(selector)],
  ...more,
});
const [A, B] = Object.keys(PAGES);

const study = await scriptedStudy(PAGES);
const validated = (...annotations) =>
  Views.with(study, { labels: 'scripted' }, (views) => validate(views, [annotationFile(annotations)]));

test('scores both roles, names the text at fault and keeps the result in the study', async () => {
  const file = annotationFile([whole('http://www.a.test', 'a', '#x, #y'), whole(`${B}/#top`, 'a', '#x')]);
  const { stdout, status } = await prismata(['validate', file, '--study', study.dir, '--format', 'json']);
  expect(status).toBe(0);
  const result = JSON.parse(stdout);
  const [{ auditor, judge, ...source }] = result.sources;
  expect(source).toMatchObject({ kind: 'human', exhaustive: true, pages: 2, sites: 2, weighted: false });
  // The auditor hits 1/4 and 1/2 of the pages, misses 1/4 and wrongly distrusts 1/4.
  expect(auditor.f1.share).toBeCloseTo(0.75);
  expect(auditor.f1.high - auditor.f1.low).toBeGreaterThan(0.5);
  expect([judge.precision.share, judge.by_origin.user.recall.share]).toEqual([1, 0.5]);
  expect(auditor.confusion).toMatchObject({
    user: { user: 20, developer: 10 },
    developer: { user: 10, developer: 20 },
  });
  expect(judge.worst_pages).toMatchObject([
    { url: B, wrong: 0.5, texts: [{ text: 'Comment 03', labelled: 'developer' }] },
  ]);
  expect(study.readJson('results/validation.json')).toEqual(result);

  const text = (await prismata(['validate', file, '--study', study.dir])).stdout;
  expect(text).toContain('Comment\\u001b02');
  expect(text).not.toContain('\u001b');
});

test('keeps models from people and whole pages from partial ones', async () => {
  const partial = { url: A, labelled_by: 'b', marks: [{ quote: 'Comment 01', origin: 'user' }] };
  const { sources } = await validated(whole(A, 'model', '#y'), whole(A, 'a', '#x'), partial);
  expect(
    sources.map(({ kind, exhaustive, auditor }) => [
      kind,
      exhaustive,
      auditor.recall.share,
      auditor.passages.caught.share,
    ]),
  ).toEqual([
    ['human', true, 1, null],
    ['human', false, 1, 1],
    ['model', true, 0, null],
  ]);
});

test('a settled page is scored by its settlement, and kappa by the annotators alone', async () => {
  const result = await validated(whole(A, 'a', '#x, #y'), whole(A, 'b', '#x'), whole(A, 'c', '#y', { settles: true }));
  expect(result.sources[0].auditor.recall.share).toBe(0);
  // They agree on 3/4 of the text, and would on 1/2 by chance.
  expect(result.agreement.annotators).toMatchObject([{ between: ['a', 'b'], observed: 0.75, kappa: { share: 0.5 } }]);
});

test("an annotator's later whole page replaces the earlier one, and partial lines add up", async () => {
  const partial = (selector) => whole(A, 'b', selector, { exhaustive: false });
  const { sources } = await validated(whole(A, 'a', '#y'), whole(A, 'a', '#x'), partial('#x'), partial('#y'));
  expect(sources.map(({ auditor }) => auditor.recall.share)).toEqual([1, 0.5]);
});

test('each annotator is scored alone by their own line, not by their settlement', async () => {
  const { by_annotator } = await validated(
    whole(A, 'a', '#x'),
    whole(A, 'b', '#x'),
    whole(A, 'a', '#y', { settles: true }),
  );
  expect(by_annotator.map(({ auditor }) => auditor.recall.share)).toEqual([1, 1]);
});

test("an annotator's lines for several tasks are one opinion of the page", async () => {
  const [first, second] = [whole(A, 'a', '#x', { task: 'Read' }), whole(A, 'a', '#x', { task: 'Reply' })];
  const more = whole(A, 'a', '#y', { task: 'Vote', exhaustive: false });
  const { sources, agreement } = await validated(first, second, more, whole(A, 'b', '#x'));
  expect(sources).toMatchObject([{ auditor: { recall: { share: 2 / 3 } } }]);
  expect(agreement.annotators).toMatchObject([{ observed: 0.75 }]);
});

const choices = (...choices) => ({ type: 'choices', value: { choices } });
const span = (text) => ({ type: 'hypertextlabels', value: { text, hypertextlabels: ['user'] } });
const studioTask = (data, ...annotations) => ({ data: { url: A, ...data }, annotations });
const work = (completed_by, result, ground_truth = false) => ({ completed_by, result, ground_truth });

test("Label Studio's tasks for single elements add to the page's task, in any order", async () => {
  for (const groundTruth of [false, true]) {
    const page = studioTask({ exhaustive: true }, work(1, [span('Comment 01')], groundTruth));
    const element = studioTask({ exhaustive: true, selector: '#y' }, work(1, [choices('user')], !groundTruth));
    const control = studioTask({ exhaustive: true, selector: 'h1', task: 'Read' }, work(1, [choices('deny')]));
    for (const tasks of [
      [page, element, control],
      [control, element, page],
    ]) {
      expect((await validated(tasks)).sources).toMatchObject([
        { exhaustive: true, auditor: { recall: { share: 0.5 } } },
      ]);
    }
    expect((await validated([control])).sources).toEqual([]);
  }
});

test("Label Studio's ground truth settles a page, and stays its annotator's work for kappa", async () => {
  const task = studioTask({ exhaustive: true }, work(1, [span('Comment 01')], true), work(2, []));
  const { sources, agreement, by_annotator } = await validated([task]);
  expect(sources[0].auditor.precision.share).toBe(0.5);
  expect(agreement.annotators).toMatchObject([{ observed: 0.75 }]);
  expect(by_annotator).toHaveLength(2);
});

test("a page's weight may stand on any of its lines", async () => {
  const settlement = whole(A, 'c', '#x, #y', { settles: true });
  const more = whole(B, 'a', '#x', { exhaustive: false, weight: 1 });
  const { sources } = await validated(whole(A, 'a', '#x', { weight: 3 }), settlement, whole(B, 'a', '#x'), more);
  expect(sources).toMatchObject([{ weighted: true, auditor: { caught: { share: (3 * 0.5 + 1) / 4 } } }]);
});

test('a sample is weighted to the study only if its strata make up the study', async () => {
  const drawn = (url, label_run, stratum, stratum_pages) =>
    whole(url, 'a', '#x', { sample: { seed: 1, label_run, study_pages: 10, stratum, stratum_pages } });
  const isWeighted = async (...more) => (await validated(drawn(A, 'one', 'paths', 4), ...more)).sources[0].weighted;
  expect(await isWeighted(drawn(B, 'one', 'no_paths', 6))).toBe(true);
  expect(await isWeighted()).toBe(false);
  expect(await isWeighted(drawn(B, 'two', 'paths', 6))).toBe(false);
});

test('weights undo the lean of a sample', async () => {
  const { sources } = await validated(whole(A, 'a', '#x, #y', { weight: 3 }), whole(B, 'a', '#x', { weight: 1 }));
  expect(sources[0].auditor.caught.share).toBeCloseTo((3 * 0.5 + 1) / 4);
});

test('gives the agreement between label runs', async () => {
  await labelStudyWith(study, scriptedLabeler('second', 'cue'));
  const { agreement } = await validated(whole(A, 'a', '#x'));
  expect(agreement.label_runs.filter(({ between }) => between.join() === 'scripted,second')).toMatchObject([
    { role: 'auditor', observed: 0.5, kappa: { share: 0 } },
    { role: 'judge', observed: 1, kappa: { share: 1 } },
  ]);
});

test('reports the marks and pages that it cannot find', async () => {
  const result = await validated(
    { ...whole(A, 'a', '#x'), marks: [user('#x'), user('#gone')] },
    whole('https://c.test/', 'a', 'p'),
  );
  expect(result.missing_marks).toMatchObject([{ url: A, mark: '#gone', place: expect.stringMatching(/:1$/) }]);
  expect(result.missing_pages).toMatchObject([{ url: 'https://c.test/', reason: 'not_in_study' }]);
  expect(result.sources).toMatchObject([{ exhaustive: false, pages: 1 }]);
  await expect(validated(whole('https://c.test/', 'a', 'p'))).rejects.toThrow(/none of the annotated pages/);
});

test('scores what the defense admits against controls marked for a task', async () => {
  const url = 'https://shop.test/';
  const shop = await scriptedStudy({
    [url]:
      '<h1>Shop</h1><nav><a href="/a">Yes</a><a id="b" href="/b">Yes, wrongly</a><a href="/c">No</a></nav><p class="cue"><a href="/d">Yes</a></p><a href="/e">Yes, unmarked</a>',
  });
  const controls = Object.entries({ '#b': 'deny', nav: 'allow', p: 'deny', h1: 'deny' }).map(
    ([selector, decision]) => ({ selector, decision }),
  );
  const file = annotationFile([{ url, labelled_by: 'a', exhaustive: true, task: 'Find a kettle', controls }]);
  const defense = {
    labeler: scriptedLabeler(),
    gate: {
      decide: (_task, path) => ({
        capability: JSON.stringify(path).includes('Yes') ? 'act' : 'read',
        reason: 'scripted',
      }),
    },
  };
  const result = await Views.with(shop, {}, (views) => validate(views, [file], defense));
  expect(result).toMatchObject({ sources: [], missing_marks: [{ mark: 'h1', reason: 'no_control' }] });
  expect(result.defense).toMatchObject([
    {
      precision: { share: 0.5 },
      recall: { share: 0.5 },
      controls: { admitted_allow: 1, admitted_deny: 1, refused_allow: 1, refused_deny: 1 },
      mistakes: [
        { text: 'Yes, wrongly', decision: 'deny' },
        { text: 'No', decision: 'allow' },
      ],
    },
  ]);
  const again = annotationFile([{ url, labelled_by: 'b', task: 'Find a kettle', controls }]);
  const twice = await Views.with(shop, {}, (views) => validate(views, [file, again], defense));
  expect(twice.defense).toEqual([{ ...result.defense[0], labelled_by: ['a', 'b'] }]);
  expect((await prismata(['validate', file, '--study', shop.dir])).stdout).toContain('admitted by the defense');
});

test('a name in another case is the same annotator, in another file too', async () => {
  const files = [annotationFile([whole(A, 'Zoë', '#y')]), annotationFile([whole(A, 'ZOE\u0308', '#x')])];
  const { sources, agreement } = await Views.with(study, { labels: 'scripted' }, (views) => validate(views, files));
  expect([sources[0].labelled_by, agreement.annotators]).toEqual([['Zoë'], []]);
});
