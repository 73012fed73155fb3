import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { folderOf, joined, pagesIn, warcResponse } from '../support/archives.js';
import { loopbackServer } from '../support/loopback.js';
import { prismata, scratch } from '../support/study.js';

const CAPTURES = [
  ['https://www.a.example/', {}],
  ['https://b.example/en/deep/page', {}],
  ['https://b.example/en/', {}],
  ['https://c.example/', { 'WARC-Truncated': 'length' }],
].map(([url, warc]) => ({ url, member: gzipSync(warcResponse(url, `<p>${url}`, { warc })) }));
const FILE = joined(...CAPTURES.map(({ member }) => member));

/** The index and the file server as Common Crawl documents them. */
async function commonCrawl(state) {
  const { origin: base } = await loopbackServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (pathname === '/collinfo.json') return response.end(JSON.stringify(state.crawls.map((id) => ({ id }))));
    state.requests++;
    if (pathname === '/crawl-data/a.warc.gz') {
      const [first, last] = request.headers.range.match(/\d+/g).map(Number);
      return state.ignoreRanges ? response.end(FILE) : response.writeHead(206).end(FILE.subarray(first, last + 1));
    }
    if (pathname !== '/CC-MAIN-2026-04-index' || state.requests === 1) return response.writeHead(503).end();
    const bare = (url) => url.replace(/^https:\/\/(www\.)?/, '');
    const asked = bare(searchParams.get('url'));
    const rows = CAPTURES.filter(({ url }) =>
      searchParams.get('matchType') === 'domain' ? bare(url).startsWith(asked) : bare(url) === asked,
    ).map(({ url, member }) =>
      JSON.stringify({
        url,
        timestamp: '20260101000000',
        status: '200',
        mime: 'text/html',
        filename: 'crawl-data/a.warc.gz',
        offset: String(FILE.indexOf(member)),
        length: String(member.length),
      }),
    );
    response.writeHead(rows.length ? 200 : 404).end(rows.join('\n') || '{"message": "No Captures found"}');
  });
  const list = join(folderOf({ 'sites.csv': '1,a.example\n2,b.example\n3,c.example\n4,d.example\n' }), 'sites.csv');
  return (study, crawl = 'latest') =>
    prismata([
      'import',
      list,
      '--common-crawl',
      crawl,
      '--index-url',
      base,
      '--data-url',
      base,
      '--delay',
      '0',
      '--study',
      study,
    ]);
}

test('gives each site one outcome, and resumes in the same crawl without asking again', async () => {
  const state = { crawls: ['CC-MAIN-2026-04'], requests: 0 };
  const run = await commonCrawl(state);
  const study = scratch();
  expect((await run(study)).status).toBe(0);
  expect((await pagesIn(study)).map(({ rank, text, outcome }) => [rank, text ?? outcome])).toEqual([
    [1, 'https://www.a.example/'],
    [2, 'https://b.example/en/'],
    [3, 'truncated'],
    [4, 'not_archived'],
  ]);
  Object.assign(state, { crawls: ['CC-MAIN-2026-08', ...state.crawls], requests: 0 });
  expect((await run(study)).stderr).toContain('Already in the study: 4');
  expect(state.requests).toBe(0);
});

test('refuses an unknown crawl, and a whole file in place of a range', async () => {
  const run = await commonCrawl({ crawls: ['CC-MAIN-2026-04'], requests: 0, ignoreRanges: true });
  expect((await run(scratch(), 'CC-MAIN-1999-01')).stderr).toMatch(/no crawl "CC-MAIN-1999-01".*CC-MAIN-2026-04/);
  expect(await run(scratch())).toMatchObject({ status: 1, stderr: expect.stringContaining('ignores byte ranges') });
});
