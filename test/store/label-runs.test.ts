import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.js';
import { builtinLabeler } from '../../src/labeler/index.js';
import { labelStudyWith, Study } from '../../src/store/index.js';
import { prismata, scratch, studyOf } from '../support/study.js';
import { hosts, seedFile, web } from '../support/web.js';

const BUILTIN = builtinLabeler().name;

/** The shipped models under another name. */
function ownWeights() {
  const file = join(scratch(), 'mine.bin');
  writeFileSync(file, Buffer.concat([readFileSync(packageFile('data/weights.bin')), Buffer.alloc(1)]));
  return { file, name: builtinLabeler(file).name };
}

async function commands(study) {
  const { origin } = await web();
  const on = (...args) => prismata([...args, '--study', study.dir]);
  async function run(sites, ...more) {
    const { stdout, stderr } = await on('run', seedFile(hosts(sites)), '--proxy', origin, '--format', 'json', ...more);
    return { ...JSON.parse(stdout), stderr };
  }
  return { on, run, crawl: (sites) => on('crawl', seedFile(hosts(sites)), '--proxy', origin) };
}

test("pages added after a model's run change neither the labeler nor the figures, and the command says so", async () => {
  const study = await studyOf({ 'https://a.test/': 'First' });
  const auditor = { audit: ({ elements }) => ({ origins: elements.map(() => 'hosted') }) };
  await labelStudyWith(study, { ...builtinLabeler(), name: 'llm-mock', auditor }, { settings: { model: 'mock' } });
  const { on, run, crawl } = await commands(study);
  const page = join(scratch(), 'page.html');
  writeFileSync(page, '<p>Imported');

  expect((await crawl(1)).stderr).toMatch(/show label run llm-mock.*counts: 1 .*label --model mock/s);
  expect((await on('import', page)).stderr).toMatch(/show label run llm-mock.*counts: 2 /s);
  expect(await run(2)).toMatchObject({ label_run: 'llm-mock', pages: 1, paths: 1, left_out: { unlabelled: 3 } });
  const units = JSON.parse((await on('query', 'risk-by-unit', '--format', 'json')).stdout);
  expect(units.map(({ untrusted_share }) => untrusted_share)).toEqual([1, 1, 1]);
  expect((await on('status')).stdout).toMatch(/Not labelled by llm-mock .*--model mock.*: 3/);
  expect((await on('label')).stderr).toContain(`show label run ${BUILTIN}`);
});

test('a study begun with own weights keeps them until the user names another labeler', async () => {
  const study = Study.openOrCreate(scratch());
  const { run } = await commands(study);
  const mine = ownWeights();
  expect(await run(1, '--weights', mine.file)).toMatchObject({ label_run: mine.name, pages: 1 });
  const advice = expect.stringContaining(`label --weights ${mine.file}`);
  expect(await run(2)).toMatchObject({ label_run: mine.name, pages: 1, left_out: { unlabelled: 1 }, stderr: advice });
  // Neither had anything to label after its crawl.
  expect(study.runs().map(({ command }) => command)).toEqual(['run', 'run']);
  expect(await run(2, '--weights', mine.file)).toMatchObject({ label_run: mine.name, pages: 2 });
  expect(await run(2, '--weights', packageFile('data/weights.bin'))).toMatchObject({ label_run: BUILTIN, pages: 2 });
});
