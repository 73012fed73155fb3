import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failure, modelServer } from '../../support/model-server.js';
import { prismata, studyOf } from '../../support/study.js';

const KEY = 'sk-very-secret';
const PAGES = Object.fromEntries(
  ['a', 'b', 'c'].map((name) => [
    `https://${name}.example/`,
    `<p class=offer>Ours ${name}</p><p class=zork>Theirs</p>`,
  ]),
);
// Two for the judge and one for the auditor, on each page.
const REQUESTS = 9;

function answer({ input, fields }) {
  const user = /(\d+) p\.zork/.exec(input)?.[1];
  if (!fields.origin) return { user, hosted: '', external: '', mixed: false };
  return { origin: input.includes('zork') ? 'user' : 'developer', cue: 'zork', announces: false };
}

const run = (study, ...args) =>
  prismata([...args, '--study', study.dir], { env: { ...process.env, OPENAI_API_KEY: KEY, OPENAI_LOG: 'debug' } });
const result = async (...args) => JSON.parse((await run(...args, '--format', 'json')).stdout);

test('an estimate sends nothing; a capped run resumes; runs stand side by side; a replay needs no server', async () => {
  const { args, requests, close } = await modelServer(answer);
  const study = await studyOf(PAGES);
  const paths = ['query', 'SELECT DISTINCT origin, cue FROM paths ORDER BY ALL'];
  const builtinPaths = await result(study, ...paths);
  const estimate = await result(study, 'label', ...args, '--estimate', '--price-in', '1', '--price-out', '0');
  expect(estimate).toMatchObject({ pages: 3, judge: { requests: 6 }, auditor: { requests: 3 } });
  expect(estimate.dollars).toBeCloseTo((estimate.judge.input + estimate.auditor.input) / 1e6, 9);
  expect(requests).toHaveLength(0);

  const capped = await run(study, 'label', ...args, '--max-calls', '7');
  expect(capped).toMatchObject({ status: 1, stderr: expect.stringMatching(/Estimate for 3 pages.*cap of 7.*again/s) });
  const resumed = await run(study, 'label', ...args);
  expect(resumed.status).toBe(0);
  expect(requests).toHaveLength(REQUESTS);
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);

  const runs = await result(study, 'label', '--list');
  expect(runs).toMatchObject([
    { pages: 3, degraded: 0, missing: 0, model: 'mock' },
    { pages: 3, model: null },
  ]);
  expect(await result(study, ...paths)).toEqual([{ origin: 'user', cue: 'zork' }]);
  expect(await result(study, ...paths, '--labels', runs[1].label_run)).toEqual(builtinPaths);

  const files = readdirSync(study.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const written = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  expect([...written, capped.stdout, capped.stderr, resumed.stdout, resumed.stderr].join()).not.toContain(KEY);

  close();
  const copy = await studyOf(PAGES);
  expect((await run(copy, 'label', ...args, '--offline', '--model-cache', study.path('model-cache'))).status).toBe(0);
  expect(await result(copy, ...paths)).toEqual([{ origin: 'user', cue: 'zork' }]);
});

test('a page with no good answer is left out of the statistics until a later run mends it', async () => {
  let broken = true;
  const server = await modelServer((request) => (broken && request.input.includes('Ours b') ? 'No.' : answer(request)));
  const study = await studyOf(PAGES);
  expect(await run(study, 'label', ...server.args)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/1 of the/),
  });
  expect(await result(study, 'stats')).toMatchObject({ pages: 2, left_out: { unlabelled: 1 } });
  broken = false;
  await run(study, 'label', ...server.args);
  expect(await result(study, 'stats')).toMatchObject({ pages: 3 });
  expect(server.requests).toHaveLength(REQUESTS + 2);
});

test('a wrong key ends the run after one request, and the earlier labels stay in view', async () => {
  const { args, requests } = await modelServer(() => failure(401, { message: `Incorrect API key: ${KEY}` }));
  const study = await studyOf(PAGES);
  const { status, stderr } = await run(study, 'label', ...args);
  expect([status, requests.length]).toEqual([1, 1]);
  expect(stderr).toMatch(/prismata: .* refused the API key.*\n$/);
  expect(stderr).not.toContain(KEY);
  expect(await result(study, 'stats')).toMatchObject({ pages: 3 });
});

test.each([['--unsure'], ['--base-url=http://127.0.0.1/v1']])('%s without a model is refused', async (option) => {
  const { stderr } = await prismata(['label', '--study', (await studyOf({})).dir, option]);
  expect(stderr).toContain('give --model NAME');
});
