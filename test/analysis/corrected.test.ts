import { expect, test } from 'vitest';
import { LABELERS, simulate, TRUE_SHARES } from '../../bench/coverage.mjs';
import { drawSample, sampleFrame } from '../../src/analysis/sample.js';
import { labelStudyWith, Views } from '../../src/store/index.js';
import { annotationFile, scriptedLabeler, scriptedStudy } from '../support/annotated.js';
import { prismata } from '../support/study.js';

const linked = 'Text <a href="/"><img></a>';
// Every `p` is a third party's. The auditor misses those of the last kind: one uncued, and a slot that has a cue.
const KINDS = {
  residual: `<p class="found">${linked}</p>`,
  critical: `<p class="found cue">${linked}</p><div class="found">The operator's</div>`,
  paths: '<p class="found">Text</p>',
  no_paths: `<p>${linked}</p><p class="cue"><a href="/"><img></a></p>`,
};
const PAGES = Object.entries(KINDS).flatMap(([kind, html], at) =>
  Array.from({ length: at + 2 }, (_, copy) => [
    `https://${kind.replace('_', '-')}${copy}.test/`,
    `<h1>${kind} ${copy}</h1>${html}`,
  ]),
);
// Of 2, 3, 4 and 5 pages.
const TRUTH = {
  paths: 19,
  critical: { count: 15 },
  cued: { count: 8 },
  residual: { count: 7 },
  residual_non_link: { count: 0 },
};
const marked = { labelled_by: 'a', exhaustive: true, marks: [{ selector: 'p', origin: 'user' }] };

const study = await scriptedStudy(Object.fromEntries(PAGES));
const frame = await Views.with(study, {}, sampleFrame);
const drawn = (size, seed = 1, pages = frame) => drawSample(pages, size, { seed, label_run: 'scripted' });
const stats = (annotations) =>
  prismata(['stats', '--study', study.dir, '--annotations', annotationFile(annotations), '--format', 'json']);

test('annotating every page gives the true counts', async () => {
  const result = JSON.parse((await stats(PAGES.map(([url]) => ({ url, ...marked })))).stdout);
  expect(result).toMatchObject({ paths: 12, residual: { count: 2 }, corrected: { ...TRUTH, weighted: false } });
  expect(result.corrected.readings.node.paths).toBe(19 + 2 * 15);
});

test('annotating every page of one site does not narrow the doubt about other sites', async () => {
  const page = ['https://one.test/', `<p class="found">${linked}</p>${KINDS.paths.repeat(99)}`];
  const { dir } = await scriptedStudy(Object.fromEntries([page]));
  const file = annotationFile([{ url: page[0], ...marked }]);
  const result = JSON.parse(
    (await prismata(['stats', '--study', dir, '--annotations', file, '--format', 'json'])).stdout,
  );
  expect(result.corrected.residual_non_link).toEqual(result.residual_non_link);
  expect(result.corrected.residual_non_link.high).toBeCloseTo(0.793, 3);
});

test('labels of a page that was parsed otherwise are left out, not laid on other elements', async () => {
  const other = await scriptedStudy(Object.fromEntries(PAGES));
  const shifted = ({ audit }) => ({
    audit(page) {
      if (page.url === PAGES[0][0]) page.texts.at(-1).parent = page.root;
      return audit(page);
    },
  });
  const labeler = scriptedLabeler('another parser');
  await labelStudyWith(other, { ...labeler, auditor: shifted(labeler.auditor) });
  const annotations = annotationFile(PAGES.map(([url]) => ({ url, ...marked })));
  const { stdout } = await prismata(['stats', '--study', other.dir, '--annotations', annotations, '--format', 'json']);
  expect(JSON.parse(stdout).corrected.left_out).toEqual({ page_not_counted: 1 });
});

test('an unfinished sample is weighted by the pages that were finished', async () => {
  const outside = { ...marked, page_id: drawn(14).at(-1).page_id };
  const { corrected } = JSON.parse(
    (
      await stats([
        ...drawn(12)
          .slice(0, 4)
          .map((page) => ({ ...page, ...marked })),
        outside,
      ])
    ).stdout,
  );
  expect(corrected).toMatchObject({ ...TRUTH, annotated_pages: 4, weighted: true, left_out: { outside_sample: 1 } });
  expect(corrected.residual.low).toBeLessThan(7 / 19);
  expect(corrected.residual.high).toBeGreaterThan(7 / 19);
});

test('annotators who disagree are averaged until one settles', async () => {
  const both = PAGES.flatMap(([url]) => [
    { url, ...marked },
    { url, ...marked, labelled_by: 'b', marks: [] },
  ]);
  expect(JSON.parse((await stats(both)).stdout).corrected.paths).toBe(19 / 2);
  const settled = PAGES.map(([url]) => ({ url, ...marked, settles: true }));
  expect(JSON.parse((await stats([...both, ...settled])).stdout).corrected.paths).toBe(19);
});

test.each([
  ['lacks a stratum', () => drawn(3), /first four pages/],
  [
    'was drawn before the study grew',
    () => drawn(8, 1, frame.slice(1)),
    /drawn from 13 pages and the study now has 14/,
  ],
  ['has no whole page', () => drawn(4).map((page) => ({ ...page, exhaustive: false })), /4 partial/],
])('refuses a sample that %s', async (_case, pages, message) => {
  expect(await stats(pages().map((page) => ({ ...marked, ...page })))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

test('a sample is seeded, grows by adding pages, and favours the rare strata', () => {
  const large = Array.from({ length: 1000 }, (_, at) => ({
    page_id: at,
    stratum: at < 20 ? 'residual' : at < 120 ? 'critical' : at < 400 ? 'paths' : 'no_paths',
  }));
  const ids = (size, seed) => drawn(size, seed, large).map(({ page_id }) => page_id);
  expect(ids(100, 1).slice(0, 30)).toEqual(ids(30, 1));
  expect(ids(30, 2)).not.toEqual(ids(30, 1));
  const weights = Object.fromEntries(drawn(100, 1, large).map(({ sample, weight }) => [sample.stratum, weight]));
  expect(Object.keys(weights).sort((a, b) => weights[a] - weights[b])).toEqual([
    'residual',
    'critical',
    'paths',
    'no_paths',
  ]);
  expect(drawn(100, 1, large).reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1000);
});

test("in simulated studies the corrected intervals cover the truth, where the labeler's own do not", () => {
  const figures = simulate({ labeler: LABELERS.poor, studies: 100, sites: 400, annotatedPages: 200 });
  for (const { name, corrected, share } of figures) {
    expect(corrected).toBeGreaterThanOrEqual(0.93);
    expect(Math.abs(share / TRUE_SHARES[name] - 1)).toBeLessThan(0.15);
  }
  const cued = figures.find(({ name }) => name === 'cued');
  expect(cued.uncorrected).toBeLessThan(0.5);
  expect(cued.width).toBeLessThan(0.6);
});
