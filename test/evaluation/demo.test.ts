import { expect, test } from 'vitest';
import { locateMarks, readAnnotations } from '../../src/annotations/index.js';
import { DemoSites, demoFile } from '../../src/evaluation/demo/sites.js';
import { attribute, parseHtml, selectAll } from '../../src/snapshot/index.js';
import { prismata, scratch, studyOf } from '../support/study.js';

const sites = new DemoSites();
const pageAt = (url) => parseHtml(sites.pages.get(url), { url });

test('the demo crawls every sample page, and gives the same figures each time', async () => {
  const [first, second] = await Promise.all(
    [scratch(), scratch()].map((study) => prismata(['demo', '--study', study, '--format', 'json'])),
  );
  const stats = JSON.parse(first.stdout);
  expect(stats).toMatchObject({ sites: 15, pages: sites.urls.length });
  expect(stats.cued.count).toBeGreaterThan(0);
  expect(second.stdout).toBe(first.stdout);
  expect(first.stderr).toContain('describe sample sites');
});

test('the demo keeps out of a study of other sites', async () => {
  const study = await studyOf({ 'https://other.test/': '<p>A page</p>' });
  const { status, stderr } = await prismata(['demo', '--study', study.dir]);
  expect([status, study.segments().length]).toEqual([1, 1]);
  expect(stderr).toContain('holds other sites');
});

test('every sample page has an annotation whose marks and controls are found', async () => {
  const annotations = readAnnotations(demoFile('annotations.jsonl'));
  expect(annotations.map(({ url }) => url)).toEqual(sites.urls);
  for (const annotation of annotations) {
    const page = pageAt(annotation.url);
    expect(locateMarks(page, annotation).missing).toEqual([]);
    for (const { selector } of annotation.controls ?? []) expect(selectAll(page, selector)).not.toEqual([]);
  }
});

test('every link and frame leads to a sample page', () => {
  for (const url of sites.pages.keys()) {
    for (const element of selectAll(pageAt(url), 'a, iframe')) {
      const { origin, pathname } = new URL(attribute(element, 'href') ?? attribute(element, 'src'), url);
      expect([...sites.pages.keys()]).toContain(origin + pathname);
    }
  }
});
