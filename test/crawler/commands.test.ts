import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { Study } from '../../src/store/index.js';
import { BIN, prismata, scratch } from '../support/study.js';
import { answer, hosts, html, rowsOf, seedFile, web } from '../support/web.js';

const thread = (url) => html(`<h1>${url}</h1><ol class="comment-list"><li class="comment">Good point</li></ol>`);
const threads = (url) => (url.endsWith('robots.txt') ? undefined : thread(url));
const totals = (study) =>
  rowsOf(
    Study.open(study),
    'SELECT count(*) AS pages, count(DISTINCT url) AS urls, (SELECT count(*) FROM paths) AS paths FROM pages',
  );

function job(site, seeds, command = 'crawl') {
  const study = join(scratch(), 'study');
  return { study, args: [command, seedFile(seeds), '--study', study, '--proxy', site.origin] };
}

/** Starts a crawl of 20 sites, of which the last 10 hang until `release`, and waits for the first 10 to be fetched. */
async function halfDone() {
  let held = true;
  const site = await web((url) => (held && /site1\d/.test(url) ? () => undefined : threads(url)));
  const { study, args } = job(site, hosts(20));
  const child = spawn('node', [BIN, ...args]);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const ended = once(child, 'close').then(([status]) => ({ status, stderr }));
  await vi.waitFor(async () => expect(await totals(study)).toMatchObject([{ pages: 10 }]), {
    timeout: 60_000,
    interval: 300,
  });
  return { site, study, args, child, ended, release: () => (held = false) };
}

test('run names bad lines, crawls the rest and prints the statistics', async () => {
  const site = await web(threads);
  const { args } = job(
    site,
    ['\ufeffhttp://a.test/\r', '', 'htp://b.test', 'http://A.test', 'http://bücher.test/'],
    'run',
  );
  const { status, stdout, stderr } = await prismata([...args, '--format', 'json']);
  expect(status).toBe(0);
  expect(stderr).toMatch(/seeds\.txt:3: .*htp/);
  expect(stderr).toMatch(/2 of 2 seeds, .* a second, .* 2 ok/);
  expect(JSON.parse(stdout)).toMatchObject({ sites: 2, pages: 2, paths: 2 });
});

test('a list with nothing to crawl is an error and makes no study', async () => {
  const { study, args } = job(await web(), ['not a site']);
  expect((await prismata(args)).status).toBe(1);
  expect(existsSync(study)).toBe(false);
});

test('an option that is given twice is named, and nothing is fetched', async () => {
  const site = await web();
  const { args } = job(site, hosts(1));
  const stderr = 'prismata: --study is given more than once. Keep one.\n';
  expect(await prismata([...args, '--study', scratch()])).toMatchObject({ status: 1, stderr });
  expect(site.requests).toEqual([]);
});

test('status shows failures, which are fetched again only on request', async () => {
  const site = await web({ 'http://site1.test/': [answer(404), thread('mended')] });
  const { study, args } = job(site, hosts(2));
  const status = async (...more) => (await prismata(['status', '--study', study, ...more])).stdout;
  await prismata(args);
  expect((await prismata(args)).stderr).toContain('2 of 2 seeds were already done');
  expect(await status()).toMatch(/http_error +1 +50.0% +HTTP 404 +http:\/\/site1.test/);
  await prismata([...args, '--retry-failed']);
  expect(JSON.parse(await status('--format', 'json'))).toMatchObject({ pages: 2, failed: 0, outcomes: { ok: 2 } });
  expect(site.pages()).toHaveLength(3);
});

test.each(['SIGKILL', 'SIGINT', 'SIGTERM'])('after %s, only unfinished seeds are fetched', async (signal) => {
  const { site, study, args, child, ended, release } = await halfDone();
  child.kill(signal);
  const polite = { status: 130, stderr: expect.stringMatching(/^(?!.*\n +at ).*again to resume/s) };
  expect(await ended).toMatchObject(signal === 'SIGKILL' ? { status: null } : polite);
  release();
  expect((await prismata(args)).status).toBe(0);
  expect(await totals(study)).toEqual([{ pages: 20, urls: 20, paths: 20 }]);
  expect(site.pages()).toHaveLength(20);
});

test('two crawls at once share a study, and each page counts once', async () => {
  const { study, args } = job(await web(threads), hosts(20));
  expect(await Promise.all([prismata(args), prismata(args)])).toMatchObject([{ status: 0 }, { status: 0 }]);
  expect(await totals(study)).toEqual([{ pages: 20, urls: 20, paths: 20 }]);
});

test('a failed write stops the crawl and names the study; earlier pages stay and the crawl resumes', async () => {
  const site = await web({ 'http://site1.test/': html(`<p>${randomBytes(2 ** 18).toString('hex')}`) });
  const { study, args } = job(site, hosts(2));
  await prismata(args.with(1, seedFile(hosts(1))));
  const limited = await promisify(execFile)('sh', ['-c', 'ulimit -f 64; exec node "$@"', 'sh', BIN, ...args]).catch(
    (e) => e,
  );
  expect(limited).toMatchObject({ code: 1, stderr: expect.stringContaining(`Cannot write ${study}`) });
  expect(await totals(study)).toMatchObject([{ pages: 1 }]);
  await prismata(args);
  expect(await totals(study)).toMatchObject([{ pages: 2 }]);
});

test('a closed output pipe ends the run quietly, with its pages saved', async () => {
  const { study, args } = job(await web(threads), hosts(2), 'run');
  const child = spawn('node', [BIN, ...args]);
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(await totals(study)).toMatchObject([{ pages: 2 }]);
});
