// Makes a fresh or updated clone ready: packages, the build and, with --programs, what the tests run against.

import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['inherit', 2, 2] });
const packagesIn = (lock) => (existsSync(lock) ? JSON.parse(readFileSync(lock, 'utf8')).packages : {});
function onPath(program) {
  try {
    return Boolean(execSync(`command -v ${program}`));
  } catch {
    return false;
  }
}

// npm lists what it has installed. An optional package, such as another system's binary, may be absent.
const installed = packagesIn('node_modules/.package-lock.json');
const isOutdated = ([path, { version, optional }]) =>
  path && (installed[path] ? installed[path].version !== version : !optional);
if (Object.entries(packagesIn('package-lock.json')).some(isOutdated)) run('npm ci --ignore-scripts --include=dev');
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
