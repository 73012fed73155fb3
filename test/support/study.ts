import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { Recorder, Study } from '../../src/store/index.js';

export const BIN = join(import.meta.dirname, '../../dist/cli/main.js');

const root = mkdtempSync(join(tmpdir(), 'prismata-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** An empty folder that is removed after the test file. */
export const scratch = () => mkdtempSync(join(root, 'case-'));

export const htmlCapture = (url, html, more = {}) => ({
  url,
  mode: 'static',
  source: 'html',
  capturedAt: '2027-01-01T00:00:00Z',
  outcome: 'ok',
  body: { format: 'html', bytes: Buffer.from(html) },
  ...more,
});

/** Stores and labels captures, or `{ url: html }` pairs. */
export async function studyOf(pages, study = Study.openOrCreate(scratch())) {
  const captures = Array.isArray(pages) ? pages : Object.entries(pages).map(([url, html]) => htmlCapture(url, html));
  const recorder = new Recorder(study, { command: 'test' });
  await Promise.all(captures.map((capture) => recorder.add(capture)));
  await recorder.close();
  return study;
}

/** Runs the built command line; never rejects. */
export const prismata = (args, options = {}) =>
  new Promise((resolve) => {
    execFile('node', [BIN, ...args], { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
