// npm run notebooks [-- --study DIR --labels RUN --mode MODE --port N]

import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { packageFile } from '../dist/base/package.js';
import { Study, Views } from '../dist/store/index.js';
import { serveNotebooks } from './server.mjs';

function demoStudy() {
  const dir = packageFile('demo-study');
  const prismata = (...args) =>
    execFileSync('node', [packageFile('dist/cli/main.js'), ...args, '--study', dir], { stdio: 'pipe' });
  prismata('demo');
  prismata('validate', packageFile('data/demo/annotations.jsonl'));
  console.error('Showing the demo study, whose figures describe sample sites. For your own, add: -- --study DIR');
  return dir;
}

try {
  const options = Object.fromEntries(['study', 'labels', 'mode', 'port'].map((name) => [name, { type: 'string' }]));
  const { study: dir, port, ...shown } = parseArgs({ options }).values;
  // npm runs scripts in the package's folder, and a path is meant from the user's.
  const study = Study.open(dir ? resolve(process.env.INIT_CWD ?? '', dir) : demoStudy());
  (await Views.open(study, shown)).close();
  const server = await serveNotebooks(study, { ...shown, port: port && Number(port) });
  for (const name of readdirSync(import.meta.dirname)) {
    if (name.endsWith('.html')) console.log(server.resolvedUrls.local[0] + name);
  }
} catch (error) {
  console.error(`notebooks: ${error.message}`);
  process.exitCode = 1;
}
