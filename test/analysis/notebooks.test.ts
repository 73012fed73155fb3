import { readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serveNotebooks } from '../../notebooks/server.mjs';
import { Study } from '../../src/store/index.js';
import { newPage } from '../support/browser.js';
import { htmlCapture, prismata, scratch } from '../support/study.js';
import { HOSTILE, HOSTILE_PAGE, PAGES, scriptedStudy } from './fixture.js';

/** Runs every notebook in Chromium, and returns what each shows. */
async function execute(study) {
  const server = await serveNotebooks(study, { port: 0 });
  onTestFinished(() => server.close());
  const [base] = server.resolvedUrls.local;
  const page = await newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'request',
    (request) => request.url().startsWith(base) || /^data:/.test(request.url()) || faults.push(request.url()),
  );
  const shown = {};
  for (const name of readdirSync('notebooks').filter((file) => file.endsWith('.html'))) {
    await page.goto(base + name);
    const tables = page.locator('.observablehq--cell table');
    await page
      .locator('.observablehq--cell:last-of-type table, .observablehq--error')
      .first()
      .waitFor({ state: 'attached' });
    await page.waitForLoadState('networkidle');
    expect(await page.locator('.observablehq--error').allTextContents()).toEqual([]);
    expect(await page.locator('svg[class^=plot]').count()).toBeGreaterThan(0);
    expect(await page.locator('img').count()).toBe(0);
    shown[name] = (await tables.allInnerTexts()).join('\n');
  }
  expect(faults).toEqual([]);
  return shown;
}

describe('the notebooks run offline', () => {
  test('on the demo study, with the figures that stats prints', async () => {
    const dir = scratch();
    const stats = JSON.parse((await prismata(['demo', '--study', dir, '--format', 'json'])).stdout);
    await prismata(['validate', 'data/demo/annotations.jsonl', '--study', dir]);
    const shown = await execute(Study.open(dir));
    expect(Object.keys(shown)).toHaveLength(3);
    const counts = [stats.sites, stats.pages, stats.paths, stats.critical.count].map((count) =>
      count.toLocaleString('en-US'),
    );
    expect(shown['statistics.html']).toMatch(new RegExp(['headline', ...counts].join('\\s+')));
    expect(shown['label-validation.html']).toMatch(/auditor\s+precision\s+[\d.]+%/);
  });

  test('on a study with hostile text and no validation', async () => {
    const shown = await execute(await scriptedStudy([...PAGES, htmlCapture('https://evil.example/', HOSTILE_PAGE)]));
    expect(shown['residual-risk.html']).toContain(HOSTILE);
  });
});
