import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFiles } from '../../src/crawler/import/import-files.js';
import { shardTasks } from '../../src/crawler/import/mind2web-shard.js';
import { actionKind, textOf } from '../../src/snapshot/index.js';
import { folderOf, imported } from '../support/archives.js';
import { scratch } from '../support/study.js';

const RAW = `<html backend_node_id="1"><body><div class="reviews"/><iframe><html><body><text>framed</text></body></html></iframe>
  <button data_pw_testid_buckeye="before" aria_label="Back"/><input type="password" input_value="secret"/>
  <a backend_node_id="7" is_clickable="true" data_pw_testid_buckeye="now"><text backend_node_id="8">Fish &amp; chips</text></a>
  <p backend_node_id="9" bounding_box_rect="-1,-1,-1,-1"><text bounding_box_rect="-1,-1,-1,-1">unseen</text></p>
  <b bounding_box_rect="-1,-1,-1,-1"><text bounding_box_rect="0,0,9,9">seen</text></b></body></html>`;

const step = (action_uid, more) => ({
  action_uid,
  raw_html: RAW,
  cleaned_html: '<p>}"{\\',
  operation: { op: 'TYPE', value: 'cod' },
  pos_candidates: [],
  ...more,
});
const task = (annotation_id, actions) => ({
  website: 'chippy',
  domain: 'Food',
  annotation_id,
  confirmed_task: 'Order {fish}',
  actions,
});
const details = (page) => (typeof page.details === 'string' ? JSON.parse(page.details) : page.details);

test('a step becomes the tree that the browser had, with its task and target', async () => {
  const candidate = JSON.stringify({ backend_node_id: '9', attributes: '{}' });
  const steps = [step('now'), step('unmarked', { pos_candidates: [candidate] }), step('none')];
  const { pages, damaged } = await imported({ 'train_0.json': JSON.stringify([task('t', steps)], null, 2) });
  expect(damaged).toEqual([]);
  expect(pages[0]).toMatchObject({
    url: null,
    site: 'chippy',
    category: 'Food',
    mode: 'rendered',
    text: 'framed|Fish & chips|unseen|seen',
  });
  expect(details(pages[0])).toMatchObject({ task: 'Order {fish}', operation: 'TYPE', value: 'cod' });

  const { elements } = pages[0].snapshot;
  const [marked, byCandidate, absent] = pages.map((page) => elements[details(page).target_element]);
  expect([actionKind(marked), textOf(marked), byCandidate.tag, absent]).toEqual([
    'link',
    'Fish & chips',
    'p',
    undefined,
  ]);
  expect(elements.find(({ tag }) => tag === 'div').children).toEqual([]);
  expect(elements.filter(({ facts }) => facts?.hidden).map(textOf)).toEqual(['unseen']);
  expect(elements.flatMap(({ attributes }) => attributes.map(({ name }) => name))).toEqual([
    'class',
    'aria-label',
    'type',
    'href',
  ]);
  expect(elements.map(({ facts }) => facts?.value)).not.toContain('secret');
});

test('a damaged shard keeps its whole steps', async () => {
  const tasks = [
    task('a', [step('1'), { action_uid: '2' }]),
    { annotation_id: 'b' },
    task('c', [step('3'), step('4')]),
  ];
  const { pages, damaged } = await imported({ 'train_0.json': JSON.stringify(tasks).slice(0, -99) });
  expect(pages.map(({ outcome }) => outcome)).toEqual(['ok', 'unreadable', 'ok']);
  expect(damaged.join('\n')).toMatch(
    /step 1 of task "a" has no valid "raw_html".*\n.*has no valid "website".*\n.*cut short/,
  );
});

test('a sample of steps is seeded, and a second run adds only what is missing', async () => {
  const tasks = ['a', 'b', 'c'].map((id) => JSON.stringify(task(id, [step('1'), step('2')])));
  const inputs = [folderOf({ 'tasks.jsonl': tasks.join('\n') })];
  const study = scratch();
  expect(await importFiles(inputs, study, { steps: 4 })).toMatchObject({ done: 4, known: 0 });
  expect(await importFiles(inputs, study, { steps: 4 })).toMatchObject({ done: 0, known: 4 });
  expect(await importFiles(inputs, study)).toMatchObject({ done: 2, known: 4 });
});

test('steps are found whatever their strings hold and wherever a read ends', async () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\{}[]é'), minLength: 1 });
  await fc.assert(
    fc.asyncProperty(tricky, fc.integer({ min: 0, max: 260 }), async (text, shift) => {
      const steps = [{ text }, { nested: { text } }];
      const bytes = Buffer.from(
        `[${' '.repeat(2 ** 20 - shift)}${JSON.stringify({ ...task('t', steps), website: text })}]`,
      );
      const found = [];
      for await (const one of shardTasks(join(folderOf({ 'a.json': bytes }), 'a.json'), expect.unreachable))
        found.push(one);
      expect(found.map(({ website }) => website)).toEqual([text]);
      expect(found[0].actions.map(({ start, end }) => JSON.parse(bytes.subarray(start, end)))).toEqual(steps);
    }),
    { seed: 1, numRuns: 50 },
  );
});
