import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.js';
import { scratch } from '../support/study.js';

const LAYERS = 'base snapshot annotations labeler defense store seeds crawler analysis evaluation cli'.split(' ');
const SPECIFIER =
  /(?:\bfrom (?=')|^import |\b(?:import|require|require\.resolve)\(|import\.meta\.url\)\()\s*['`]([^'`\s]+)['`]/gm;

const imports = readdirSync(packageFile('src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    [...readFileSync(packageFile('src', file), 'utf8').matchAll(SPECIFIER)].map(([, target]) => ({ file, target })),
  );

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

test('a folder imports only from the folders before it', () => {
  expect(readdirSync(packageFile('src')).sort()).toEqual(LAYERS.toSorted());
  const layerOf = (file) => LAYERS.indexOf(file.split('/')[0]);
  const inner = imports.filter(({ target }) => target.startsWith('.'));
  const step = ({ file, target }) => layerOf(join(dirname(file), target)) - layerOf(file);
  expect(inner.filter((link) => step(link) > 0)).toEqual([]);
  expect(inner.filter((link) => step(link) < 0).length).toBeGreaterThan(100);
});

test('the dependencies are exactly the packages that the source imports', () => {
  const outer = imports.map(({ target }) => target).filter((target) => !target.startsWith('.') && !isBuiltin(target));
  const { dependencies } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
  expect([...new Set(outer.map(packageOf))].sort()).toEqual(Object.keys(dependencies).sort());
});

/** The packages that a fresh process loads to run `code`, by `import` or `require`. */
function packagesLoadedBy(code) {
  const log = join(scratch(), 'loaded.txt');
  const hooks = `${log}.mjs`;
  writeFileSync(
    hooks,
    `import { appendFileSync } from 'node:fs';
    export const load = (url, context, next) => (appendFileSync(${JSON.stringify(log)}, url + '\\n'), next(url, context));`,
  );
  const script = `
    import { createRequire, register } from 'node:module';
    register(${JSON.stringify(hooks)}, import.meta.url);
    ${code};
    console.log(Object.keys(createRequire(import.meta.url).cache).join('\\n'));`;
  const required = execFileSync('node', ['--input-type=module'], { input: script, cwd: packageFile() });
  const files = `${readFileSync(log)}${required}`.split('\n').filter((file) => file.includes('node_modules/'));
  return [...new Set(files.map((file) => packageOf(file.split('node_modules/').at(-1))))];
}

const HEAVY = /crawlee|duckdb|bullmq|ioredis/;

test('using only the defense loads neither Crawlee nor DuckDB', () => {
  const loaded = packagesLoadedBy(`
    const { createDefense } = await import('prismata/defense');
    const { parseHtml } = await import('prismata/snapshot');
    const page = parseHtml('<button>Add to cart</button>', { url: 'https://shop.example/' });
    await createDefense({ task: 'Add the mug to my cart' }).confine(page)`);
  expect(loaded).toContain('parse5');
  expect(loaded.filter((name) => HEAVY.test(name))).toEqual([]);
});

test('the same probe sees a crawl load both', () => {
  const loaded = packagesLoadedBy(`
    const { crawlDemo } = await import('prismata/evaluation');
    const { Study } = await import('prismata/store');
    await crawlDemo(Study.openOrCreate(${JSON.stringify(scratch())}))`);
  expect(loaded).toEqual(expect.arrayContaining(['@crawlee/basic', '@duckdb/node-api']));
});
