import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse, serialize } from 'parse5';
import { expect, test } from 'vitest';
import { importFiles } from '../../src/crawler/import/import-files.js';
import { parseSerialised } from '../../src/crawler/import/serialised-tree.js';
import { parseHtml, treeToJson } from '../../src/snapshot/index.js';
import { foreignSite } from '../../src/snapshot/site.js';
import { folderOf, imported, pagesIn } from '../support/archives.js';
import { prismata, scratch } from '../support/study.js';

const part = (fields, html) =>
  `--B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n${fields}\r\n\r\n${html}\r\n`;
const MHTML = [
  'From: <Saved by Blink>\r\nSnapshot-Content-Location: https://shop.example/kettle\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n',
  part(
    'Content-Location: https://shop.example/kettle',
    '<html><head></head><body><p class=3D"ugc"><div>Tr=C3=\r\n=A8s bon</div></p><div><template shadowmode=3D"closed"><b><slot></slot></b></template><i>slotted</i></div><template><p>inert</p></template><iframe src=3D"cid:f@mhtml.blink"></iframe></body></html>',
  ),
  part(
    'Content-ID: <f@mhtml.blink>\r\nContent-Location: https://ads.example/',
    '<html><body>Buy<iframe src=3D"cid:f@mhtml.blink"></iframe></body></html>',
  ),
  '--B--\r\n',
].join('');

test('MHTML keeps the tree that the browser had, with shadow roots and frames', async () => {
  const { pages } = await imported({ 'kettle.mhtml': MHTML });
  expect(pages).toMatchObject([{ url: 'https://shop.example/kettle', mode: 'rendered', text: 'Très bon|slotted|Buy' }]);
  const { snapshot } = pages[0];
  expect(snapshot.texts.map(({ parent }) => parent.parent.tag)).toEqual(['p', 'slot', 'html']);
  expect(
    foreignSite(
      snapshot.elements.find(({ tag }) => tag === 'iframe'),
      snapshot,
    ),
  ).toBe('ads.example');
});

test('what the styles of an MHTML file hide is marked hidden', async () => {
  const markup =
    '<link rel="stylesheet" href="cid:css@mhtml.blink"></head><body><u class="off">a</u><s style="display:none">b</s>';
  const sheet = part('Content-Location: cid:css@mhtml.blink', '.off { display: none }').replace(
    'text/html',
    'text/css',
  );
  const { pages } = await imported({
    'a.mhtml': MHTML.replace('</head><body>', markup).replace('--B--', `${sheet}--B--`),
  });
  expect(pages[0].snapshot.texts.filter(({ parent }) => parent.facts?.hidden).map(({ text }) => text)).toEqual([
    'a',
    'b',
  ]);
});

test("another program's MHTML is parsed as source", async () => {
  const { pages } = await imported({ 'kettle.mht': MHTML.replace('Blink', 'Internet Explorer') });
  expect(pages[0].text).toBe('Très bon|slotted|Buy');
  expect(pages[0].snapshot.texts[0].parent.parent.tag).toBe('body');
});

test('a page that Chromium saved in UTF-16 is not measured', async () => {
  const { pages } = await imported({ 'a.mhtml': MHTML.replace('<html>', '<=00h=00t=00m=00l=00>=00') });
  expect(pages[0].outcome).toBe('unreadable');
});

test('a cut MHTML file is truncated and named', async () => {
  const { pages, damaged } = await imported({ 'kettle.mhtml': MHTML.slice(0, -40) });
  expect([pages[0].outcome, damaged]).toEqual([
    'truncated',
    [expect.stringContaining('kettle.mhtml: the file is cut short')],
  ]);
});

test('a serialised DOM reads back as the tree that it was', () => {
  const piece = fc.constantFrom(
    '<div>',
    '</div>',
    '<p title="a&amp;b">',
    '<br>',
    '<ul><li>',
    'a &lt; b',
    ' ',
    '<b>',
    '<style>a>b{}</style>',
    '<hr><!-- c -->',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 25 }), (pieces) => {
      const markup = serialize(parse(pieces.join('')));
      const expected = parseHtml(pieces.join(''), { url: null }).root;
      expect(treeToJson(parseSerialised(markup, 'html'))).toBe(treeToJson(expected));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a folder gives its HTML pages, each with the best address and site that it states', async () => {
  const { pages, passedOver } = await imported({
    'a.html': '<!-- saved from url=(0021)https://shop.example/ --><p>a',
    'a_files/frame.html': '<p>frame',
    'b.htm': '<link href="https://www.news.example/b" rel="canonical"><p>é',
    'c.html': '<p>c',
    'forum.example/thread?id=1': '<!DOCTYPE html><p>d',
    'forum.example/view.php': '<?xml version="1.0"?>\n<!-- cached --><head></head><p>e',
    'logo.svg': '<?xml version="1.0"?><svg></svg>',
    'more/c.html': '<p>f',
    'old.pages/example.com/g.html': '<p>g',
  });
  expect(pages.map(({ site, text }) => `${site} ${text}`)).toEqual([
    'shop.example a',
    'news.example é',
    expect.stringMatching(/c.html c$/),
    'forum.example d',
    'forum.example e',
    expect.stringMatching(/more.c.html f$/),
    'example.com g',
  ]);
  expect(passedOver).toEqual([expect.stringContaining('logo.svg')]);
  expect(pages[0].url).toBe('https://shop.example/');
});

test('--url gives a folder its address', async () => {
  const { pages } = await imported({ 'docs/a b.html': '<p>a' }, { url: 'https://shop.example/help' });
  expect(pages).toMatchObject([{ url: 'https://shop.example/help/docs/a%20b.html', site: 'shop.example' }]);
});

test('a file is refused under a second address, which would be lost or hide the first', async () => {
  const [file, study] = [join(folderOf({ 'a.html': '<p>a' }), 'a.html'), scratch()];
  await importFiles([file], study, { url: 'one.example' });
  for (const url of ['one.example', undefined]) expect((await importFiles([file], study, { url })).known).toBe(1);
  for (const markup of ['<p>a', '<p>b']) {
    writeFileSync(file, markup);
    await expect(importFiles([file], study, { url: 'two.example' })).rejects.toThrow('as https://one.example/, not');
  }
  expect(await pagesIn(study)).toMatchObject([{ url: 'https://one.example/', text: 'a' }]);
});

test('a missing or unknown file is refused before a study is made', async () => {
  const folder = folderOf({ 'sites.txt': 'a.example\n' });
  const study = join(scratch(), 'study');
  expect((await prismata(['import', join(folder, 'sites.txt'), '--study', study])).stderr).toMatch(
    /sites.txt is not a WARC.*prismata run/,
  );
  expect(await prismata(['import', join(folder, 'none.warc'), '--study', study])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('none.warc'),
  });
  expect(existsSync(study)).toBe(false);
});
