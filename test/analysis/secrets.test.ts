import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportStudy } from '../../src/analysis/export.js';
import { reportHtml } from '../../src/analysis/report/report.js';
import { status } from '../../src/analysis/status.js';
import { redactUrls } from '../../src/base/url.js';
import { Views } from '../../src/store/index.js';
import { htmlCapture, scratch } from '../support/study.js';
import { scriptedStudy, UNCUED } from './fixture.js';

test.each([
  ['https://ana:p@ss@a.example/@ana', 'https://a.example/@ana'],
  ['/a?page=2&Access_Token=abc&q=x', '/a?page=2&Access_Token=REDACTED&q=x'],
  ['/a;jsessionid=abc', '/a;jsessionid=REDACTED'],
  ['/in?next=%2Fa%3Ftoken%3Dabc&b=1', '/in?next=%2Fa%3Ftoken%3DREDACTED&b=1'],
  ['/a?code=0123456789abcdef', '/a?code=REDACTED'],
  ['/a?code=DE&sid=42&q=token', '/a?code=DE&sid=42&q=token'],
])('%s is shown as %s', (address, shown) => expect(redactUrls(address)).toBe(shown));

test('no report, export or status holds the secrets of an address', async () => {
  const url = 'https://ana:HUSH@a.example/?page=2&token=HUSH';
  const study = await scriptedStudy([
    htmlCapture(url, UNCUED, { seed: url, details: { redirects: [url] } }),
    htmlCapture(`${url}&b`, '', { outcome: 'timeout', body: undefined, reason: `No answer from "${url}"` }),
  ]);
  study.beginRun('import', { url }, 'scripted');
  const dir = scratch();
  const outputs = await Views.with(study, {}, async (views) => {
    await exportStudy(views, dir, { format: 'csv' });
    return [JSON.stringify(await status(views)), await reportHtml(views)];
  });
  for (const output of [...outputs, ...readdirSync(dir).map((name) => readFileSync(join(dir, name), 'utf8'))]) {
    expect(output).toContain('token=REDACTED');
    expect(output).not.toContain('HUSH');
  }
});
