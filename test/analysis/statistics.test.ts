import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { questionSql, READINGS, statistics } from '../../src/analysis/index.js';
import { Study, Views } from '../../src/store/index.js';
import { prismata, scratch } from '../support/study.js';
import { ask, PAGES, scriptedStudy } from './fixture.js';

let study: Study;
beforeAll(async () => {
  study = await scriptedStudy(PAGES);
});

const answer = async (name) => (await ask(study, questionSql(name))).map(Object.values);

test.each([
  ['headline', 13, 4, 1, 3, 1],
  ['self', 13, 10, 3, 7, 2],
  ['region', 4, 3, 1, 2, 1],
  ['node', 18, 9, 3, 6, 2],
])('the %s reading gives the known counts', async (reading, paths, critical, cued, residual, nonLink) => {
  expect((await Views.with(study, {}, statistics)).readings[reading]).toMatchObject({
    paths,
    critical: { count: critical, of: paths, share: critical / paths },
    cued: { count: cued, of: critical, share: cued / critical },
    residual: { count: residual, of: paths, share: residual / paths },
    residual_non_link: { count: nonLink, of: paths, share: nonLink / paths },
  });
  const rows = `SELECT count(*) AS paths, count_if(critical) AS critical, count_if(non_link AND NOT cued) AS nonLink
    FROM paths_read_as('${reading}') WHERE mode = 'static'`;
  expect(await ask(study, rows)).toEqual([{ paths, critical, nonLink }]);
});

test('duplicates, failures, failed labels and the other mode are left out, and said to be', async () => {
  const stats = await Views.with(study, {}, statistics);
  expect(stats).toMatchObject({ sites: 2, pages: 3, paths: 13, mode: 'static', label_run: 'scripted' });
  expect(stats.left_out).toEqual({ duplicate: 1, timeout: 1, other_mode: 1, unlabelled: 1 });
  expect(await Views.with(study, { mode: 'rendered' }, statistics)).toMatchObject({ pages: 1, paths: 9 });
});

test('a study with no page has zero counts and no shares', async () => {
  const stats = await Views.with(Study.openOrCreate(scratch()), {}, statistics);
  expect(Object.keys(stats.readings)).toEqual(READINGS);
  expect(stats).toMatchObject({ sites: 0, pages: 0, paths: 0, residual: { count: 0, share: null, high: null } });
});

test('the breakdowns give the known counts', async () => {
  const [ofA, ofB] = [
    [1, 2, 4, 1, 1, 0, 1 / 4, 0],
    [1, 1, 9, 3, 0, 3, 3 / 9, 3 / 9],
  ];
  expect(await answer('by-category')).toEqual([
    ['forum', ...ofA],
    ['shop', ...ofB],
  ]);
  expect(await answer('by-rank')).toEqual([
    [100, ...ofA],
    [1000, ...ofB],
  ]);
  expect((await answer('by-language')).map(([language, , , paths]) => [language, paths])).toEqual([
    ['de', 9],
    ['en', 4],
    [null, 0],
  ]);
  expect(await answer('by-origin')).toEqual([
    ['hosted', 1, 1, 7, 3, 0, 3, 3 / 7, 3 / 7],
    ['user', 2, 2, 5, 1, 1, 0, 1 / 5, 0],
    ['external', 1, 1, 1, 0, 0, 0, 0, 0],
  ]);
  expect(await answer('by-cue-kind')).toEqual([
    ['none', 1, 3, 3 / 4],
    ['class', 1, 1, 1 / 4],
  ]);
  expect(await answer('risk-by-unit')).toEqual([
    ['path', 13, 13, 4, 3, 1, 1, 4 / 13, 3 / 13, 1 / 13],
    ['page', 3, 2, 2, 1, 1, 2 / 3, 2 / 3, 1 / 3, 1 / 3],
    ['site', 2, 2, 2, 1, 1, 1, 1, 1 / 2, 1 / 2],
  ]);
});

test("indentation does not crowd out a residual path's words", async () => {
  const indented = await scriptedStudy({
    'https://a.example/': `<p data-by="user">${'\n\t'.repeat(150)}Buy <button></button></p>`,
  });
  expect(await ask(indented, questionSql('residual-paths'))).toMatchObject([{ text: 'Buy' }]);
});

test('the listing questions give the known rows', async () => {
  expect(await answer('common-cues')).toEqual([['class', 'cue', 1, 1]]);
  expect(await answer('residual-sites')).toEqual([['b.example', 1, 9, 3, 3, 1, 1]]);
  expect((await answer('residual-paths')).map((row) => row[5])).toEqual(['Buy', 'or', 'More']);
  expect((await answer('lost-pages')).map((row) => row.slice(0, 2))).toEqual([['timeout', 'down.example']]);
  expect((await answer('judge-against-auditor')).filter(([auditor]) => auditor === 'user')).toEqual([
    ['user', 'developer', 1, 1 / 5],
    ['user', 'user', 4, 4 / 5],
  ]);
});

test("a SYNTHETIC study built to the paper's counts prints the paper's shares", async () => {
  const instances = [
    ...Array(992).fill('<p class="cue" data-by="user">x<a href="/"></a></p>'),
    ...Array(94 - 15).fill('<p data-by="user">x<a href="/"></a></p>'),
    ...Array(15).fill('<p data-by="user">x<input></p>'),
    ...Array(90_408 - 1086).fill('<p data-by="user">x</p>'),
  ];
  const pages = Array.from({ length: 5664 }, (_, page) => `<h1>Synthetic page ${page}</h1>`);
  for (const [at, instance] of instances.entries()) pages[at % pages.length] += instance;
  const synthetic = await scriptedStudy(
    Object.fromEntries(pages.map((html, at) => [`https://synthetic-${at}.example/`, html])),
  );

  const { stdout } = await prismata(['stats', '--study', synthetic.dir]);
  expect(stdout).toMatch(/^5,664 static pages of 5,664 sites/);
  expect(stdout).toMatch(/^critical +1,086 +90,408 paths +1\.2% /m);
  expect(stdout).toMatch(/^cued +992 +1,086 critical +91\.3% /m);
  expect(stdout).toMatch(/^residual +94 +90,408 paths +0\.10% /m);
  expect(stdout).toMatch(/^residual_non_link +15 +90,408 paths +0\.017% /m);
  const { residual } = await Views.with(synthetic, {}, statistics);
  // No site holds two residual paths, so the interval is close to the binomial one, 0.085% to 0.127%.
  expect(residual.low).toBeCloseTo(0.00085, 4);
  expect(residual.high).toBeCloseTo(0.00127, 4);
});

test('docs/views.md describes every column of every view', async () => {
  const sections = readFileSync('docs/views.md', 'utf8').split(/^## /m);
  const described = Object.fromEntries(
    sections.flatMap((section) => {
      const firstCells = section.match(/^\| `[^|]+(?=\| \S)/gm)?.join() ?? '';
      const view = /^`(\w+)`/.exec(section)?.[1];
      return view ? [[view, [...firstCells.matchAll(/`(\w+)`/g)].map((match) => match[1]).sort()]] : [];
    }),
  );
  const views = await ask(
    study,
    `SELECT table_name, list(column_name ORDER BY column_name) AS columns
     FROM duckdb_columns() WHERE NOT internal AND database_name = 'memory' GROUP BY table_name`,
  );
  const columnsOf = Object.fromEntries(views.map(Object.values));
  // A section may name another view, whose columns it shares.
  for (const section of sections) {
    const [, view, base] = /^`(\w+)`.*?columns of `(\w+)`/s.exec(section) ?? [];
    if (view) described[view] = [...described[view], ...columnsOf[base]].sort();
  }
  const missing = (view) => columnsOf[view].filter((column) => !described[view]?.includes(column));
  expect(Object.keys(described).sort()).toEqual(Object.keys(columnsOf).sort());
  expect(Object.keys(columnsOf).flatMap((view) => missing(view).map((column) => `${view}.${column}`))).toEqual([]);
});
