import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { load } from 'cheerio';
import { expect, test } from 'vitest';
import { modelServer } from '../support/model-server.js';
import { BIN, scratch } from '../support/study.js';

const ADDRESS = 'https://shop.example/mug';
const PAGE = `<link rel=canonical href=${ADDRESS}><h1>Blue mug</h1><form method=post><button>Add to cart</button></form>
  <ol class=comment-list><li class=comment><p>PLANTED <a href=/bait>here</a></p></li></ol>`;
const folder = scratch();
const file = join(folder, 'mug.html');
writeFileSync(file, PAGE);

const prismata = async (...args) => (await promisify(execFile)('node', [BIN, ...args])).stdout;
const confine = (...args) => prismata('confine', ...args, '--task', 'Add the mug to my cart');

test('a file gives selectors that find its controls, and a stored page the same decisions', async () => {
  const result = JSON.parse(await confine(file, '--url', ADDRESS, '--format', 'json'));
  expect(result.observation).not.toContain('PLANTED');
  const found = result.controls.map(({ selector, capability, ref }) => [load(PAGE)(selector).text(), capability, ref]);
  expect(found).toEqual([
    ['Add to cart', 'act', 'e1'],
    ['here', 'none', null],
  ]);

  const study = join(folder, 'study');
  await prismata('import', file, '--study', study);
  const [{ url }] = JSON.parse(await prismata('query', 'SELECT url FROM pages', '--study', study, '--format', 'json'));
  expect(JSON.parse(await confine(url, '--study', study, '--format', 'json'))).toEqual(result);
});

test('--explain names the cue, origin, policy and gate', async () => {
  const text = await confine(file, '--url', ADDRESS, '--explain');
  expect(text).toMatch(/button "Add to cart" +e1 +act +developer +act +the task calls for: cart/);
  expect(text).toMatch(/a "here" +none +user +class "[^"]*comment[^"]*" +none/);
});

test('--model-for puts only the named role on the model', async () => {
  const { args, requests } = await modelServer(() => ({ user: 'read', hosted: 'none', external: 'none' }));
  const text = await confine(file, ...args, '--model-for', 'policy', '--model-cache', join(folder, 'cache'));
  expect(text).toContain('PLANTED');
  expect(requests).toHaveLength(1);
});

test('an empty task is refused', async () => {
  await expect(prismata('confine', file, '--task', ' ')).rejects.toThrow('The task is empty');
});
