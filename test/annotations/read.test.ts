import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { locateMarks, parseAnnotations, readAnnotations, sourceKind } from '../../src/annotations/index.js';
import { UserError } from '../../src/base/errors.js';
import { parseHtml } from '../../src/snapshot/index.js';
import { scratch } from '../support/study.js';

const PAGES = [
  {
    url: 'https://a.test/',
    labelled_by: 'a',
    exhaustive: true,
    marks: [{ selector: 'li[id="{"]', origin: 'user' }],
    neutral: ['nav'],
  },
  {
    url: 'https://b.test/',
    labelled_by: 'b',
    exhaustive: false,
    marks: [{ quote: 'Größe "]" \\', origin: 'hosted' }],
    neutral: [],
  },
];
const lines = PAGES.map((page) => JSON.stringify(page));
const withoutPlace = (annotations) => annotations.map(({ place, ...rest }) => rest);

test.each(
  Object.entries({
    'JSON Lines': lines.join('\n'),
    'a byte order mark, CRLF and blank lines': `\ufeff${lines.join('\r\n\r\n')}\r\n`,
    'UTF-16': Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le'),
    'comments and final commas': `# First pass\n${lines.join(',\n')},\n`,
    'a code fence': `~~~jsonl\n${lines.join('\n')}\n~~~`.replaceAll('~', '`'),
    'an array': JSON.stringify(PAGES, null, 2),
    'indented objects': PAGES.map((page) => JSON.stringify(page, null, 2)).join('\n'),
    'other case and spelling': lines
      .join('\n')
      .replace('"user"', '" User"')
      .replace('true', '"TRUE"')
      .replaceAll('labelled_by', 'Labeled By'),
    'nulls and a lone zone': lines
      .join('\n')
      .replace('["nav"]', '"nav"')
      .replace('[]', 'null')
      .replace('{"quote', '{"selector":null,"quote'),
  }),
)('reads %s', (_form, content) => {
  const file = join(scratch(), 'marks.jsonl');
  writeFileSync(file, content);
  expect(withoutPlace(readAnnotations(file))).toEqual(PAGES);
});

test.each([
  ['{"url": "a.test", "marks": [', /^f:2: .* is not JSON/],
  [
    '{"url": "a.test", "marks": [{"selector": "p", "origin": "ad"}]}',
    /^f:2: marks\[0\].origin is "ad". Write one of: developer, user/,
  ],
  [
    '{"url": "a.test", "marks": [{"selector": "p[", "origin": "user"}]}',
    /^f:2: marks\[0\].selector is "p\[". Write a CSS selector/,
  ],
  ['{"url": "a.test", "marks": [{"origin": "user"}]}', /"selector" or a "quote"/],
  ['{"url": "a.test", "exhaustive": true, "mark": []}', /^f:2: It has no "marks"/],
  ['{"url": "a.test", "exhaustive": "mostly", "marks": []}', /exhaustive is "mostly". Write true or false/],
  ['{"marks": []}', /"url" or "page_id"/],
  ['{"url": "a.test", "controls": [{"selector": "a", "decision": "deny"}]}', /Give the "task"/],
])('names the place and the fix for %s', (line, message) => {
  expect(() => parseAnnotations(`${lines[0]}\n${line}`, 'f')).toThrow(message);
});

test('damaged input is read or refused with a message, never a crash', () => {
  const whole = [...lines, JSON.stringify(labelStudioTask([span('/p[1]', 0, '/p[1]', 3, 'One')]))].join('\n');
  const spliced = fc
    .tuple(fc.nat(whole.length), fc.nat(12), fc.oneof(fc.string(), fc.json()))
    .map(([at, cut, added]) => whole.slice(0, at) + added + whole.slice(at + cut));
  fc.assert(
    fc.property(fc.oneof(spliced, fc.json()), (text) => {
      try {
        for (const { marks } of parseAnnotations(text, 'f')) expect(marks).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('tells models from people by name', () => {
  expect(['model', 'model-b', 'GPT-4o', 'llm:qwen'].map(sourceKind)).toEqual(Array(4).fill('model'));
  expect(['annotator-a', 'Claude', 'remodelling-team'].map(sourceKind)).toEqual(Array(3).fill('human'));
});

function span(start, startOffset, end, endOffset, text, type = 'hypertextlabels') {
  return { type, value: { start, startOffset, end, endOffset, text, [type]: ['User'] } };
}

function labelStudioTask(result, data = {}, more = []) {
  return { id: 1, data: { url: 'https://a.test/', ...data }, annotations: [{ completed_by: 3, result }, ...more] };
}

const fromExport = (...tasks) => parseAnnotations(JSON.stringify(tasks), 'export.json');
const page = parseHtml('<p>Thanks</p><p>Thanks</p><div><b>One</b>\n<i>Two</i> three</div>', { url: 'https://a.test/' });

test.each([
  ['the second of two equal passages', span('/p[2]/text()[1]', 0, '/p[2]/text()[1]', 6, 'Thanks'), [1]],
  [
    'a range across nodes, in an old export',
    span('/div[1]', 0, '/div[1]/i[1]/text()[1]', 3, 'One\\nTwo', 'htmllabels'),
    [2, 3],
  ],
  ['a range that begins at the end of a node', span('/p[2]/text()[1]', 6, '/div[1]/b[1]', 3, 'One'), [2]],
  ['a range saved without its text', span('/div[1]/text()[2]', 1, '/div[1]/text()[2]', 6), [4]],
  ['a passage that has moved', span('/p[1]/text()[1]', 0, '/p[1]/text()[1]', 3, 'Two'), [3]],
])('finds in a Label Studio export %s', (_case, result, positions) => {
  const [annotation] = fromExport(labelStudioTask([result]));
  expect(locateMarks(page, annotation).passages).toEqual([{ origin: 'user', positions }]);
});

test("reads Label Studio's choices and annotators, and skips cancelled work", () => {
  const choice = (...choices) => [{ type: 'choices', value: { choices } }];
  const others = [
    { completed_by: { email: 'b@example.test' }, ground_truth: true, result: choice('Deny') },
    { completed_by: 4, was_cancelled: true, result: [] },
  ];
  expect(
    fromExport(labelStudioTask(choice('Hosted', 'Exhaustive'), { selector: 'b', task: 'Read' }, others)),
  ).toMatchObject([
    { labelled_by: 'label-studio-3', exhaustive: true, marks: [{ selector: 'b', origin: 'hosted' }] },
    { labelled_by: 'b@example.test', task: 'Read', controls: [{ selector: 'b', decision: 'deny' }] },
  ]);
  expect(() => fromExport(labelStudioTask([], { url: null }))).toThrow(
    /item 1: .*Put "url" or "page_id" in its "data"/,
  );
  expect(() => fromExport(labelStudioTask([{ type: 'polygonlabels' }]))).toThrow(/"polygonlabels"/);
});
