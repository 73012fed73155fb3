import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Study } from '../../src/store/index.js';
import { htmlCapture, prismata, scratch } from '../support/study.js';
import { ask, scripted, scriptedStudy } from './fixture.js';

const HOSTILE = ['=HYPERLINK("x")', ' +1', '@SUM(A1)', 'a;=1', '\x1b[2Jclear\u009b\u202e', 'two\nlines, "quoted"'];
const TEXTS = "SELECT text, -position AS back FROM texts WHERE origin = 'user' ORDER BY position";
const ACTIVE = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

let study: Study;
beforeAll(async () => {
  const posts = HOSTILE.map((text) => `<p>${text}</p>`).join('');
  const html = `<h1>SECRET</h1><div class="SECRET" data-by="user">${posts}<x-secret></x-secret></div>`;
  const capture = htmlCapture('https://a.example/', html, { details: { task: 'SECRET' }, reason: 'SECRET' });
  study = await scriptedStudy([capture], scripted('scripted', ['SECRET']));
});

const run = (...args) => prismata([...args, '--study', study.dir]);

describe('query', () => {
  test('lists the questions with no study, and each asks one', async () => {
    const listed = JSON.parse((await prismata(['query', '--format', 'json'])).stdout);
    expect(listed.map(({ name }) => `${name}.sql`).sort()).toEqual(readdirSync('sql/questions').sort());
    for (const { question } of listed) expect(question).toMatch(/\?$/);
  });

  test('runs a question by name, and a file as Windows saves it', async () => {
    expect((await run('query', 'coverage')).stdout).toMatch(/counted +1 +1/);
    const file = join(scratch(), 'Mine.SQL');
    writeFileSync(file, '\ufeff-- Mine\r\nSELECT count(*) AS n FROM pages;\r\n');
    expect(JSON.parse((await run('query', file, '--format', 'json')).stdout)).toEqual([{ n: 1 }]);
  });

  test('page text is inert in a table, inert in CSV, and exact in JSON', async () => {
    const [table, csv, json] = await Promise.all(
      ['text', 'csv', 'json'].map((format) => run('query', TEXTS, '--format', format)),
    );
    for (const { stdout } of [table, csv, json]) expect(stdout).not.toMatch(ACTIVE);
    expect(table.stdout.trimEnd().split('\n')).toHaveLength(1 + HOSTILE.length);
    expect(JSON.parse(json.stdout).map(({ text }) => text)).toEqual(HOSTILE);
    expect(csv.stdout).toContain('"a;=1"');
    expect(parse(csv.stdout).slice(1)).toEqual([
      ['\'=HYPERLINK("x")', '-1'],
      ["' +1", '-2'],
      ["'@SUM(A1)", '-3'],
      ['a;=1', '-4'],
      ['\\u001b[2Jclear\\u009b\\u202e', '-5'],
      ['two\nlines, "quoted"', '-6'],
    ]);
  });

  test('writes Parquet by the ending of --out', async () => {
    const file = join(scratch(), "it's new", 'rows.parquet');
    await run('query', `${TEXTS}; -- done`, '--out', file);
    expect((await ask(study, `FROM '${file.replace("'", "''")}'`)).map(({ text }) => text)).toEqual(HOSTILE);
  });

  test('no row, many rows and twice-named columns all come out whole', async () => {
    expect((await run('query', 'SELECT 1 AS a LIMIT 0', '--format', 'csv')).stdout).toBe('a\n');
    expect((await run('query', 'SELECT 1 AS a LIMIT 0', '--format', 'json')).stdout).toBe('[]\n');
    const many = 'SELECT range AS a, 2 AS a FROM range(5000)';
    const rows = JSON.parse((await run('query', many, '--format', 'json')).stdout);
    expect([rows.length, Object.values(rows.at(-1))]).toEqual([5000, [4999, 2]]);
    expect((await run('query', many)).stdout).toContain('first 1,000 rows');
  });

  test.each([
    ['SELECT orign FROM paths', /"orign".*"origin"/s],
    ['SELEC 1', /syntax error/],
    ['by-orgin', /no question "by-orgin".*by-origin/],
    ["SELECT text::INTEGER FROM texts WHERE text LIKE '%clear%'", /Could not convert/],
  ])('%s is explained, and the earlier file stays', async (sql, message) => {
    const dir = scratch();
    writeFileSync(join(dir, 'rows.csv'), 'earlier');
    const { status, stderr } = await run('query', sql, '--out', join(dir, 'rows.csv'));
    expect([status, readdirSync(dir), readFileSync(join(dir, 'rows.csv'), 'utf8')]).toEqual([
      1,
      ['rows.csv'],
      'earlier',
    ]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n +at /);
    expect(stderr).not.toMatch(ACTIVE);
  });
});

describe('export', () => {
  test('writes each view whole', async () => {
    const dir = scratch();
    await run('export', '--out', dir);
    for (const view of ['pages', 'texts', 'paths', 'page_counts']) {
      expect(await ask(study, `FROM '${dir}/${view}.parquet' ORDER BY ALL`)).toEqual(
        await ask(study, `FROM ${view} ORDER BY ALL`),
      );
    }
  });

  test('--no-text leaves no word of a page, not even from an earlier export', async () => {
    const dir = scratch();
    const everything = () =>
      readdirSync(dir)
        .map((name) => readFileSync(join(dir, name), 'utf8'))
        .join();
    await run('export', '--out', dir, '--format', 'csv');
    expect(everything()).toMatch(/SECRET/);
    await run('export', '--out', dir, '--no-text');
    expect(existsSync(join(dir, 'texts.csv'))).toBe(false);
    await run('export', '--out', dir, '--format', 'csv', '--no-text');
    expect(everything()).not.toMatch(/secret|HYPERLINK/i);
    expect(parse(readFileSync(join(dir, 'texts.csv')))).toHaveLength(2 + HOSTILE.length);
  });

  test("refuses to replace a user's own file", async () => {
    const dir = scratch();
    writeFileSync(join(dir, 'pages.csv'), 'mine');
    expect((await run('export', '--out', dir)).stderr).toContain('not from an export');
    expect(readFileSync(join(dir, 'pages.csv'), 'utf8')).toBe('mine');
  });
});
