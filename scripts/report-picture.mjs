// Makes the README's picture of the report: node scripts/report-picture.mjs STUDY [TITLE]

import { reportHtml } from '../dist/analysis/index.js';
import { packageFile } from '../dist/base/package.js';
import { launchChromium } from '../dist/snapshot/index.js';
import { Study, Views } from '../dist/store/index.js';

const [dir, title] = process.argv.slice(2);
if (!dir) throw new Error('Usage: node scripts/report-picture.mjs STUDY [TITLE]');
const markup = await Views.with(Study.open(dir), {}, (views) => reportHtml(views, { title }));
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 }, deviceScaleFactor: 1.5 });
  await page.setContent(markup);
  const { y, height } = await page.locator('#funnel').boundingBox();
  const clip = { x: 0, y: 0, width: 1000, height: y + height + 24 };
  await page.screenshot({ path: packageFile('docs/report.png'), fullPage: true, clip });
} finally {
  await browser.close();
}
