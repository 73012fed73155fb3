// Makes a fresh clone ready: packages, the build and, with --programs, what the tests run against.

import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['inherit', 2, 2] });
const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
function onPath(program) {
  try {
    return Boolean(execSync(`command -v ${program}`));
  } catch {
    return false;
  }
}

if (!changedAt('node_modules/.package-lock.json')) run('npm ci --ignore-scripts');
run('npm run --silent build');

if (process.argv.includes('--programs')) {
  const missing = ['chromium-headless-shell', 'redis-server'].filter((program) => !onPath(program));
  if (missing.length && onPath('apt-get')) {
    const sudo = process.getuid() === 0 ? '' : 'sudo ';
    run(
      `${sudo}apt-get update -qq && ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${missing.join(' ')}`,
    );
  } else if (missing.length) {
    console.error('The tests need Chromium (on PATH or in PRISMATA_CHROMIUM) and redis-server.');
  }
}
