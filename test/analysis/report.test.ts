import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { questionSql, reportHtml, statistics } from '../../src/analysis/index.js';
import { remedyFor } from '../../src/analysis/report/remedy.js';
import { builtinLabeler } from '../../src/labeler/index.js';
import { stepReader } from '../../src/labeler/lineage.js';
import { parseHtml, selectAll } from '../../src/snapshot/index.js';
import { labelStudyWith, Study, Views } from '../../src/store/index.js';
import { newPage } from '../support/browser.js';
import { htmlCapture, prismata, scratch } from '../support/study.js';
import { CUED, HOSTILE, HOSTILE_PAGE, PAGES, scripted, scriptedStudy } from './fixture.js';

async function reportOf(study, ...args) {
  const file = join(scratch(), 'report.html');
  expect(await prismata(['report', '--study', study.dir, '--out', file, ...args])).toMatchObject({ status: 0 });
  return file;
}

/** Opens a report with every part unfolded. */
async function open(file, width = 1200) {
  const page = await newPage({ viewport: { width, height: 800 } });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await page.evaluate(() => {
    for (const details of document.querySelectorAll('details')) details.open = true;
  });
  return { page, requests };
}

async function saved(page, selector) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.locator(selector).first().click()]);
  return readFileSync(await download.path(), 'utf8');
}

let study: Study;
let known: string;
let hostile: string;
beforeAll(async () => {
  study = await scriptedStudy(PAGES);
  const evil = await scriptedStudy([
    htmlCapture(`https://evil.example/${HOSTILE}`, HOSTILE_PAGE, { category: `=${HOSTILE}` }),
    htmlCapture('javascript:alert(3)', `${CUED}<p data-by="user">${'long'.repeat(500)}</p>`, {
      site: '<b>&\x01.example',
    }),
    htmlCapture('https://down.example/', '', { outcome: 'blocked', reason: HOSTILE, body: undefined }),
  ]);
  [known, hostile] = await Promise.all([reportOf(study), reportOf(evil, '--title', HOSTILE)]);
});

test('a rank bucket starts at the top, and an example leads to what lies below it', async () => {
  const page = '<div data-by="user" tabindex="0">See <a href="/x">this</a></div>';
  const ranked = await scriptedStudy([
    htmlCapture('https://a.example/', page, { rank: 1000 }),
    htmlCapture('https://b.example/', '<p>Nothing</p>', { rank: 5000 }),
  ]);
  const markup = await Views.with(ranked, {}, (views) => reportHtml(views));
  expect(markup).toMatch(/<bdi>up to 1,000<.*<bdi>1,001 to 10,000</s);
  expect(new Set(markup.match(/(?<=Leads to<\/dt><dd>)a \w+/g))).toEqual(new Set(['a link']));
});

test('each figure has a plot, its SQL and examples', async () => {
  const { page } = await open(known);
  const figures = await page.locator('figure').evaluateAll((all) => all.map(({ id }) => id));
  expect(figures.join(' ')).toBe(
    'funnel readings risk-by-unit residual-sites by-origin by-cue-kind by-category by-rank by-language coverage',
  );
  for (const id of figures) {
    expect(await page.locator(`#${id} svg rect`).count(), id).toBeGreaterThan(0);
    expect(await page.locator(`#${id} .example`).count(), id).toBeGreaterThan(0);
    const sql = await page.locator(`#${id} .source pre`).textContent();
    expect(sql).toContain(questionSql(/query (\S+)/.exec(sql)[1]));
  }
});

test('its tables save as CSV with the figures of stats', async () => {
  const { page } = await open(known);
  const { residual_non_link: figure } = await Views.with(study, {}, statistics);
  const csv = async (id) => parse(await saved(page, `#${id} .files a`), { columns: true, cast: true });
  const { count, of, share, low, high } = figure;
  expect((await csv('funnel')).at(-1)).toMatchObject({
    count,
    of,
    share,
    share_low: low,
    share_high: high,
    paper_count: 15,
  });
  expect((await csv('risk-by-unit'))[0]).toMatchObject({ not_a_link_share: share, not_a_link_share_high: high });
});

test('an example shows the path, the cue, what the judge saw, and the remedy', async () => {
  const { page } = await open(known);
  const text = async (kind) =>
    (await page.locator(`#funnel .example.${kind}`).first().innerText()).replace(/\s+/g, ' ');
  expect(await text('cued')).toMatch(
    /See this link .*Cue class cue The judge saw html body ul\.cue\S* Path below the lock li /,
  );
  expect(await page.locator('#funnel .cued mark').innerText()).toMatch(/^ul\.cue/);
  expect(await text('residual')).toMatch(
    /or now .*Cue none The judge saw html body div\.box\S* p The owner could add \S+=".*" to div\.box/,
  );
});

test.each(['user', 'hosted', 'external'])('the remedy for %s content makes the built-in judge lock', async (origin) => {
  const page = parseHtml('<main><div class="box"><p>Words</p></div></main>', {
    url: 'https://a.example/',
    site: 'a.example',
  });
  const [region] = selectAll(page, '.box');
  const above = selectAll(page, 'html, body, main')
    .map(stepReader(page))
    .reduce((parent, step) => ({ site: page.site, parent, step }), null);
  expect((await remedyFor(page, region, above, origin, builtinLabeler().judge)).locks).toBe(true);
  expect((await remedyFor(page, region, above, origin, { decide: () => ({ origin: 'developer' }) })).locks).toBe(false);
});

test('hostile text stays text, in the page and in what it saves, and nothing is fetched', async () => {
  const { page, requests } = await open(hostile);
  expect(await page.locator('#funnel .residual blockquote').innerText()).toBe(HOSTILE);
  expect(await page.locator('#coverage .example').innerText()).toContain(HOSTILE);
  expect(await page.title()).toContain(HOSTILE);
  expect(await page.locator('script, img, [onerror], a[href^="javascript"]').count()).toBe(0);
  expect(requests).toHaveLength(1);
  expect(parse(await saved(page, '#by-category .files a')).flat()).toContain(`'=${HOSTILE}`);

  const svg = await saved(page, '#by-category .panel a');
  const tags = await page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('*')].map(
        ({ localName }) => localName,
      ),
    svg,
  );
  expect(tags).toContain('rect');
  expect(tags.filter((tag) => /parsererror|img|script/.test(tag))).toEqual([]);
});

test.each([360, 1400])('at %i pixels nothing overflows, and the plots can be read', async (width) => {
  for (const file of [known, hostile]) {
    const { page } = await open(file, width);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    const labels = await page.locator('svg text').evaluateAll((texts) =>
      texts.map((text) => {
        const [box, plot] = [text.getBoundingClientRect(), text.ownerSVGElement.getBoundingClientRect()];
        return {
          text: text.textContent,
          fits: box.height >= 10 && box.left >= plot.left - 2 && box.right <= plot.right + 2,
        };
      }),
    );
    expect(labels.filter(({ fits }) => !fits)).toEqual([]);
  }
});

test('an empty study and an unreadable page still give a report that says so', async () => {
  expect(await Views.with(Study.openOrCreate(scratch()), {}, reportHtml)).toContain('No page is counted');
  const damaged = await scriptedStudy({ 'https://a.example/': CUED });
  writeFileSync(damaged.path('segments', damaged.segments()[0], 'pages.warc.gz'), 'damage');
  expect(await Views.with(damaged, {}, reportHtml)).toContain('prismata verify');
});

describe('the report of the demo study', () => {
  const ANNOTATIONS = 'data/demo/annotations.jsonl';
  let demo: Study;
  beforeAll(async () => {
    demo = Study.openOrCreate(scratch());
    await prismata(['demo', '--study', demo.dir]);
  });

  /** Runs a command, then reads the first row of the figure that it adds. */
  async function afterCommand(args, id) {
    const result = JSON.parse((await prismata([...args, '--study', demo.dir, '--format', 'json'])).stdout);
    const { page } = await open(await reportOf(demo));
    return { result, page, row: parse(await saved(page, `#${id} .files a`), { columns: true, cast: true })[0] };
  }

  test('shows attack results once there are any', async () => {
    const args = ['attack', '--annotations', ANNOTATIONS, '--no-replay', '--pages', '4'];
    const { result, page, row } = await afterCommand(args, 'attacks');
    const { trials, undefended, defended } = result;
    expect(trials).toBeGreaterThan(0);
    expect(row).toMatchObject({ trials, undefended: undefended.success, defended: defended.success });
    expect(await page.locator('#attacks figcaption').innerText()).toContain('scripted agent');
  });

  test('says that it describes sample sites, and shows label quality once there is any', async () => {
    const { result, page, row } = await afterCommand(['validate', ANNOTATIONS], 'label-quality-1');
    expect(await page.locator('.lead').innerText()).toContain('sample sites');
    expect(row.f1).toBe(result.sources[0].auditor.f1.share);
    await labelStudyWith(demo, scripted());
    expect(await Views.with(demo, {}, reportHtml)).toContain(`of the labeler ${result.label_run}, not of scripted`);
  });
});

test('status and the report count the pages that had not settled', async () => {
  const mixed = await scriptedStudy([
    htmlCapture('https://a.example/', '<p>Loading', { details: { unsettled: 'requests' } }),
    htmlCapture('https://b.example/', '<p>Loaded'),
  ]);
  expect((await prismata(['status', '--study', mixed.dir])).stdout).toMatch(/before they settled.*: 1\./);
  expect(await Views.with(mixed, {}, reportHtml)).toMatch(/before they settled.*: 1\./);
  expect(readFileSync(known, 'utf8')).not.toContain('before they settled');
});
