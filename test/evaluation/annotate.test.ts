import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { readAnnotations } from '../../src/annotations/index.js';
import { saveAnswer } from '../../src/evaluation/annotate/answer-file.js';
import { annotationFile, scriptedStudy } from '../support/annotated.js';
import { newPage, serve } from '../support/browser.js';
import { BIN, prismata } from '../support/study.js';

const THREAD = `<h1>Kettles</h1><ol>
  <li class="entry found cue"><b>First name</b><p>First post</p></li>
  <li class="entry"><b>Second name</b><p>Second post</p></li></ol>
  <div class="offer">An offer</div><button>Delete account</button>`;
const threadStudy = () => scriptedStudy({ 'https://kettles.test/': THREAD });

async function annotate(study, ...options) {
  const child = spawn('node', [BIN, 'annotate', '--study', study.dir, ...options]);
  onTestFinished(() => void child.kill());
  return String((await once(child.stdout, 'data'))[0]).trim();
}

async function open(url) {
  const page = await newPage();
  await page.goto(url);
  const stored = page.frameLocator('#frame');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  return { page, stored, press, says: (text) => page.getByText(text).waitFor() };
}

const validated = async (study) =>
  JSON.parse(
    (await prismata(['validate', study.path('annotations.jsonl'), '--study', study.dir, '--format', 'json'])).stdout,
  );

test('two people annotate, by mouse and by keyboard, a third settles, and validate reads the result', async () => {
  const study = await threadStudy();
  const url = await annotate(study);
  const saved = () => readAnnotations(study.path('annotations.jsonl'));
  async function start(name) {
    const tab = await open(url);
    await tab.page.getByLabel('Your name').fill(name);
    await tab.press('Enter');
    await tab.says('0 of 1 done');
    expect(await tab.stored.locator('[data-region]').count()).toBe(0);
    return tab;
  }

  const a = await start('a');
  await a.stored.getByText('First post').click();
  for (const name of ['li.entry', 'All similar', /^User/]) await a.page.getByRole('button', { name }).click();
  await a.says(/^Saved/);
  expect(saved()).toMatchObject([
    { labelled_by: 'a', exhaustive: false, marks: [{ origin: 'user' }, { origin: 'user' }] },
  ]);
  await a.page.getByRole('button', { name: 'Page done' }).click();
  await a.says('All pages are done');

  const b = await start('b');
  await b.press('ArrowDown', 'h', 'z', 'ArrowDown', 'ArrowLeft', 'ArrowLeft', 'u', 'ArrowDown', 'e', 'Enter');
  await b.says('All pages are done');
  expect(saved()[1]).toMatchObject({
    labelled_by: 'b',
    exhaustive: true,
    weight: 1,
    sample: { seed: 1, stratum: 'paths' },
    marks: [{ origin: 'user' }, { origin: 'external' }],
  });
  await b.page.reload();
  await b.page.getByRole('button', { name: 'Start' }).click();
  await b.says('All 1 done');
  expect(await b.stored.getByText('An offer').getAttribute('data-label')).toBe('external');

  const c = await open(await annotate(study, '--settle', '--annotator', 'c'));
  await c.says('0 of 1 done');
  await c.press('x', 'x');
  await c.says('b: External');
  await c.press('n', 'Enter');
  await c.says('All pages are done');

  const { sources, agreement } = await validated(study);
  expect(sources).toMatchObject([{ labelled_by: ['a', 'b', 'c'], pages: 1, weighted: true }]);
  expect(sources[0].auditor.confusion).toMatchObject({ user: { user: 20, developer: 22 }, external: { developer: 0 } });
  expect(agreement.annotators).toMatchObject([{ between: ['a', 'b'], observed: expect.closeTo(63 / 71) }]);
});

test("review shows the labeler's origins and the agent's view; annotating shows neither", async () => {
  const study = await threadStudy();
  const { page, stored, says } = await open(await annotate(study, '--review'));
  await says('Coloured by the auditor');
  expect(await stored.locator('[data-region]').allTextContents()).toEqual(['First nameFirst post']);
  await page.getByLabel('The agent’s view').fill('Find the price of a kettle');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => page.locator('#observation').textContent(), { timeout: 10_000 })
    .toContain('heading "Kettles"');

  const url = await annotate(study);
  const { pages } = await (await fetch(`${url}worklist`)).json();
  expect(Object.keys(pages[0])).toEqual(['page_id', 'title', 'done']);
  expect(await (await fetch(`${url}page?page=${pages[0].page_id}`)).json()).toMatchObject({
    regions: [],
    opinions: [],
  });
  expect((await fetch(`${url}observation?page=${pages[0].page_id}&task=Read`)).status).toBe(400);
});

test('a hostile page runs nothing, asks for nothing, marks nothing and stays text', async () => {
  const site = await serve({});
  const at = site.url('/leak', '127.0.0.1');
  const markup = '<img src=x onerror=top.ran=1>';
  const hostile = `<meta http-equiv="refresh" content="0;url=${at}"><link rel="stylesheet" href="${at}">
    <style>@import "${at}"; p { background: url(${at}) } .hidden { display: none }</style>
    <script>top.ran = 1</script><img src="${at}" onerror="top.ran = 1"><iframe src="${at}"></iframe>
    <svg onload="top.ran = 1"><image href="${at}"/></svg><video poster="${at}"></video>
    <p data-label="user" data-region style="background: url(${at})" onclick="top.ran = 1">${markup.replace('<', '&lt;')}</p>
    <a href="${at}" class='"><b>'>A link</a><form action="${at}" name="querySelectorAll"><button>Send</button></form><i class="hidden">Hidden text</i>`;
  const { page, stored, says } = await open(
    await annotate(await scriptedStudy({ 'https://hostile.test/': hostile }), '--annotator', 'a'),
  );
  await says('0 of 1 done');
  expect(await stored.getByText('Hidden text').isVisible()).toBe(true);
  await page.getByLabel('Page’s styles').check();
  expect(await stored.getByText('Hidden text').isVisible()).toBe(false);
  for (const text of [markup, 'Send', 'A link']) await stored.getByText(text).click();
  expect(await page.locator('#selection').textContent()).toBe('a."><b>');
  expect(await stored.locator('[data-region], img, iframe, script, svg, form, link, [href]').count()).toBe(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(site.requests).toEqual([]);
});

test('the server answers only its own page', async () => {
  const url = await annotate(await threadStudy());
  const status = async (address, headers = {}) =>
    (await once(request(address, { headers }).end(), 'response'))[0].resume().statusCode;
  expect(new URL(url).hostname).toBe('127.0.0.1');
  expect(await status(`${url}worklist`)).toBe(200);
  expect(await status(new URL('/worklist', url))).toBe(403);
  expect(await status(`${url}worklist`, { host: 'rebound.test' })).toBe(403);
  expect(await status(`${url}worklist`, { origin: 'http://other.test' })).toBe(403);
});

test('a save replaces its own line and leaves the rest as written', async () => {
  const other = { url: 'https://a.test/', marks: [], note: 'Kept' };
  const file = annotationFile([other]);
  const answer = (labelled_by, exhaustive) => ({
    page_id: '1',
    url: null,
    labelled_by,
    exhaustive,
    marks: [],
    neutral: [],
  });
  await Promise.all([answer('a', false), answer('ab', false), answer('a', true)].map((one) => saveAnswer(file, one)));
  expect(readFileSync(file, 'utf8').split('\n')[0]).toBe(JSON.stringify(other));
  expect(readAnnotations(file).slice(1)).toMatchObject([answer('ab', false), answer('a', true)]);
});

test("marking a page again keeps its weight, and the annotator's tasks on any line", async () => {
  const study = await threadStudy();
  const file = study.path('annotations.jsonl');
  const sampled = await annotate(study);
  const [{ page_id }] = (await (await fetch(`${sampled}worklist`)).json()).pages;
  const query = `?page=${page_id}&annotator=a`;
  const finish = (url, regions) =>
    fetch(`${url}answer${query}`, { method: 'PUT', body: JSON.stringify({ regions, done: true }) });
  await finish(sampled, [[4, 'user']]);
  const controls = [{ selector: 'button', decision: 'deny' }];
  const lines = [
    { ...JSON.parse(readFileSync(file, 'utf8')), task: 'Read', controls },
    { page_id, labelled_by: 'a', task: 'Reply', controls },
  ];
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));

  const named = await annotate(study, '--page', page_id);
  expect(await (await fetch(`${named}page${query}`)).json()).toMatchObject({ regions: [[4, 'user']], done: true });
  await finish(named, [[4, 'hosted']]);
  expect(readAnnotations(file)).toMatchObject([
    { task: 'Reply', controls },
    { task: 'Read', controls, weight: 1, sample: { seed: 1 }, marks: [{ origin: 'hosted' }] },
  ]);
});

test('an answer under another case of a name renews the first', async () => {
  const file = annotationFile([]);
  const answer = { page_id: '0123456789abcdef', url: null, exhaustive: false, marks: [], neutral: [] };
  await saveAnswer(file, { ...answer, labelled_by: 'zoe' });
  await saveAnswer(file, { ...answer, labelled_by: 'ZOE', exhaustive: true });
  expect(readAnnotations(file)).toMatchObject([{ labelled_by: 'zoe', exhaustive: true }]);
});
