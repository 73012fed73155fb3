import { expect, test, vi } from 'vitest';
import { trainOnStudy } from '../../src/evaluation/train-on-study.js';
import { Views } from '../../src/store/index.js';
import { annotationFile, scriptedStudy } from '../support/annotated.js';

// In place of training, it notes what it was taught.
vi.mock('../../src/labeler/training/train.js', () => ({
  train: (source) => ({ taught: [...source()].map(({ truth }) => truth.texts) }),
}));

const url = 'https://kettles.test/';
const line = (labelled_by, origin, rest) => ({
  url,
  labelled_by,
  exhaustive: true,
  marks: [{ selector: 'p', origin }],
  ...rest,
});

test.each([
  ['an unfinished settlement', [line('a', 'user'), line('s', 'hosted', { settles: true, exhaustive: false })]],
  ['an earlier settlement', [line('s', 'hosted', { settles: true }), line('t', 'user', { settles: true })]],
  ['a line with a lost mark', [line('a', '', { marks: [{ selector: 'b', origin: 'hosted' }] }), line('b', 'user')]],
])('training passes over %s, as validation does', async (_, lines) => {
  const study = await scriptedStudy({ [url]: '<p>A post' });
  const { taught } = await Views.with(study, {}, (views) => trainOnStudy(views, [annotationFile(lines)]));
  expect(taught).toEqual([['user']]);
});
