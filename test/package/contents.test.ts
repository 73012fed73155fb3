import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.js';
import { OUTCOMES } from '../../src/store/index.js';
import { folderOf } from '../support/archives.js';
import { scratch } from '../support/study.js';

const read = (file) => readFileSync(packageFile(file), 'utf8');

test("a consumer's strict TypeScript compiles against every entry", () => {
  const folder = scratch();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(packageFile(), join(folder, 'node_modules/prismata'));
  symlinkSync(packageFile('node_modules/@types'), join(folder, 'node_modules/@types'));
  const entries = Object.keys(JSON.parse(read('package.json')).exports).map((entry) => entry.slice(2));
  const source = [
    ...entries.map((entry) => `import * as ${entry} from 'prismata/${entry}';`),
    '// @ts-expect-error',
    'defense.createDefense({ task: 1 });',
  ];
  writeFileSync(join(folder, 'use.mts'), source.join('\n'));
  const options = ['--strict', '--noEmit', '--module', 'nodenext', '--types', 'node', 'use.mts'];
  const { stdout, status } = spawnSync(packageFile('node_modules/.bin/tsc'), options, {
    cwd: folder,
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

test('packing removes what a deleted source left in dist/', () => {
  const kept = ['a', 'a/kept.d.ts', 'a/kept.js'];
  const files = ['src/a/kept.ts', 'dist/a/kept.js', 'dist/a/kept.d.ts', 'dist/a/gone.js', 'dist/b/gone.d.ts'];
  const folder = folderOf(Object.fromEntries(files.map((file) => [file, ''])));
  spawnSync('node', [packageFile('scripts/prune-dist.mjs')], { cwd: folder });
  expect(readdirSync(join(folder, 'dist'), { recursive: true }).sort()).toEqual(kept);
});

test('every link between the pages of the manual leads somewhere', () => {
  const pages = ['.', 'docs'].flatMap((folder) =>
    readdirSync(packageFile(folder)).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : [])),
  );
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .trim()
      .replaceAll(' ', '-');
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  const leads = ({ target, anchor }) =>
    existsSync(packageFile(target)) &&
    (!anchor ||
      read(target)
        .match(/^#+ .*/gm)
        .map(anchorOf)
        .includes(anchor));
  expect(links.length).toBeGreaterThan(30);
  expect(links.filter((link) => !leads(link))).toEqual([]);
});

test('the manual explains every outcome', () => {
  const firstCells = read('docs/crawling.md')
    .match(/^\|[^|]*/gm)
    .join();
  expect(OUTCOMES.filter((outcome) => !firstCells.includes(`\`${outcome}\``))).toEqual([]);
});
