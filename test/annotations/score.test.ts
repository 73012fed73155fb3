import { expect, test } from 'vitest';
import { confusionOf, locateMarks, scorePages } from '../../src/annotations/index.js';
import { parseHtml } from '../../src/snapshot/index.js';

const page = parseHtml(
  '<h1>Shop</h1><nav>Home <i>Ann</i></nav><ul><li>Very <b>good</b></li><li class="staff">Thanks</li></ul><p>Thanks</p>',
  { url: 'https://a.test/' },
);
const locate = (marks, exhaustive = true, neutral = []) => locateMarks(page, { marks, exhaustive, neutral });

test('an inner mark wins over an outer one, and any mark over a neutral zone', () => {
  const marks = [
    { selector: '.staff', origin: 'developer' },
    { selector: 'ul, nav i', origin: 'user' },
  ];
  expect(locate(marks, true, ['nav']).texts).toEqual([
    'developer',
    undefined,
    'user',
    'user',
    'user',
    'developer',
    'developer',
  ]);
});

test('a quote is found across nodes whatever its white space', () => {
  expect(locate([{ quote: 'ry\n\u00a0 go', origin: 'user' }], false).texts.map(Boolean)).toEqual([
    false,
    false,
    false,
    true,
    true,
    false,
    false,
  ]);
});

test("marks that are not found are reported, and their text does not pass for the developer's", () => {
  const located = locate([
    { selector: '.gone', origin: 'user' },
    { quote: 'Thanks', origin: 'user' },
    { quote: 'Absent', origin: 'user' },
  ]);
  expect(located.missing.map(({ reason }) => reason)).toEqual(['not_found', 'ambiguous', 'not_found']);
  expect(located.exhaustive).toBe(false);
  expect(located.texts).not.toContain('developer');
});

test('text counts by its characters, and a long page weighs as much as a short one', () => {
  const texts = (...lengths) => lengths.map((length) => ({ text: ` ${'x'.repeat(length)}\n` }));
  const short = confusionOf(
    texts(3, 1, 6, 50),
    ['user', 'user', 'developer', undefined],
    ['hosted', 'developer', 'developer', 'user'],
  );
  const long = confusionOf(texts(200, 800), ['developer', 'developer'], ['user', 'developer']);
  const scores = scorePages([short, long]);
  // Of a page: 0.3 hit, 0.1 missed and 0.2 wrongly distrusted.
  const expected = { precision: 0.3 / 0.5, recall: 0.75, f1: 0.6 / 0.9, caught: 0.75, kept: 0.9 };
  for (const [measure, value] of Object.entries(expected)) expect(scores[measure]).toBeCloseTo(value);
  expect(scorePages([short], (origin) => origin === 'user').recall).toBe(0);
});

test.each([
  ['quote', { quote: 'good', origin: 'developer' }],
  ['selector', { selector: 'b', origin: 'developer' }],
])('a %s inside a quote wins over it, in either order', (_kind, inner) => {
  const outer = { quote: 'Very good Thanks', origin: 'user' };
  const around = { selector: 'body', origin: 'hosted' };
  for (const marks of [
    [inner, outer, around],
    [around, outer, inner],
  ]) {
    const { texts, passages } = locate(marks);
    expect(texts.slice(2)).toEqual(['hosted', 'user', 'developer', 'user', 'hosted']);
    expect(passages).toContainEqual({ origin: 'user', positions: [3, 5] });
  }
});
