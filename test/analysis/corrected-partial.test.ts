import { expect, test } from 'vitest';
import { correctedStatistics } from '../../src/analysis/corrected.js';
import { drawSample, sampleFrame } from '../../src/analysis/sample.js';
import { Views } from '../../src/store/index.js';
import { scriptedStudy } from './fixture.js';

// Every `p` is a third party's. Four pages are labelled, with five of their six paths found. Four are not.
const FOUND = '<p data-by="user">Found</p>';
const BODIES = [FOUND + FOUND, FOUND + FOUND, FOUND, '<p>Missed</p>', ...Array(4).fill('<p data-by="unknown">?</p>')];
const marked = { labelled_by: 'a', exhaustive: true, marks: [{ selector: 'p', origin: 'user' }], neutral: [] };

test('the errors on annotated pages are not scaled up to pages that have no labels', async () => {
  const study = await scriptedStudy(
    Object.fromEntries(BODIES.map((body, at) => [`https://s${at}.test/`, `<h1>${at}</h1>${body}`])),
  );
  await Views.with(study, {}, async (views) => {
    const drawn = drawSample(await sampleFrame(views), 8, { seed: 1, label_run: 'scripted' });
    for (const pages of [drawn, drawn.map(({ page_id }) => ({ page_id }))]) {
      const annotations = pages.map((page) => ({ ...page, ...marked }));
      expect(await correctedStatistics(views, annotations)).toMatchObject({
        paths: 6,
        left_out: { page_not_counted: 4 },
      });
    }
  });
});
