import { expect, test } from 'vitest';
import { labelStudyWith } from '../../src/store/index.js';
import { prismata, studyOf } from '../support/study.js';
import { CUED, PAGES, scripted, scriptedStudy, UNCUED } from './fixture.js';

const compared = async (study, ...args) =>
  JSON.parse((await prismata(['compare', '--study', study.dir, '--format', 'json', ...args])).stdout);

test('a label run is compared with the one before, on the pages that both labelled', async () => {
  const study = await scriptedStudy(PAGES);
  await studyOf({ 'https://late.example/': `${CUED}<p>Only the second run labels this.</p>` }, study);
  await labelStudyWith(study, scripted('keener', ['cue', 'box']));

  const comparison = await compared(study, '--against-labels', 'scripted');
  expect(comparison).toMatchObject({
    scope: 'shared pages',
    before: { label_run: 'scripted', pages: 3, residual: 3 },
    after: { label_run: 'keener', pages: 3, residual: 0 },
    figures: { cued: { before: 1 / 4, after: 1, difference: 3 / 4 }, critical: { difference: 0 } },
    changed: [{ site: 'b.example', before: { cued: 0 }, after: { cued: 3 } }],
  });
  expect(comparison.figures.residual.low).toBeLessThan(-3 / 13);
  expect((await compared(study, '--against-labels', 'scripted', '--reading', 'self')).after.residual).toBe(1);

  await labelStudyWith(study, scripted('third'));
  const { stdout } = await prismata(['compare', '--study', study.dir]);
  expect(stdout).toMatch(/^before .* keener /m);
  expect(stdout).toMatch(/^b\.example +9 → 9 +3 → 3 +3 → 0 +0 → 3/m);
});

test('two studies are compared whole, or on the sites that they share', async () => {
  const before = await scriptedStudy({ 'https://a.example/': CUED, 'https://gone.example/': UNCUED });
  const after = await scriptedStudy({ 'https://a.example/': UNCUED });
  expect(await compared(after, '--against', before.dir)).toMatchObject({
    shared_sites: 1,
    before: { sites: 2 },
    figures: { residual: { before: 3 / 13, after: 3 / 9 } },
    changed: [{ site: 'a.example' }],
  });
  expect((await compared(after, '--against', before.dir, '--shared-sites')).figures.residual.before).toBe(0);
});

test('a study with one label run has nothing to be compared with', async () => {
  const { status, stderr } = await prismata([
    'compare',
    '--study',
    (await studyOf({ 'https://a.example/': CUED })).dir,
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('--against DIR')]);
});
