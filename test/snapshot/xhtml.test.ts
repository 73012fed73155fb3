import { expect, test } from 'vitest';
import { snapshotOf } from '../../src/store/body.js';
import { readPage, Views } from '../../src/store/index.js';
import { imported, warcResponse } from '../support/archives.js';
import { rendered } from '../support/render.js';
import { answer, web } from '../support/web.js';

const TYPE = 'application/xhtml+xml';
const DOCTYPE = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://dtd.test/xhtml11.dtd">';
const page = (body, prologue = '') =>
  `${prologue}<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><meta charset="koi8-r"/><script src="/a.js"/></head><body>${body}</body></html>\n`;
const shape = (node) => (node.tag === null ? node.text : [node.tag, node.attributes, node.children.map(shape)]);

test('an XHTML response has the tree that Chromium builds', async () => {
  const pages = {
    '/a': page(`<p><div class="a
      b"/>Да<div>in</div></p><table><tr><td>a<!-- -->b<![CDATA[<i>]]>c</td></tr></table><textarea/>
      <div><template shadowrootmode="open">inert</template><x:y xmlns:x="urn:x">light</x:y></div><noscript>no</noscript>`),
    '/b': page('<p title="&eacute;">a&nbsp;&amp;&unknown;&#x41;</p>', DOCTYPE),
    '/c': Buffer.from(page('<p>\xc4\xe0</p>', '<?xml version="1.0" encoding="windows-1251"?>'), 'latin1'),
    '/d': Buffer.from(`\ufeff${page('<p>wide</p>')}`, 'utf16le'),
  };
  const site = await web((path) => (pages[path] ? answer(200, { 'content-type': TYPE }, pages[path]) : answer(404)));
  const { study } = await rendered(Object.keys(pages).map((path) => site.origin + path));
  const live = [];
  await Views.with(study, {}, async (views) => {
    for await (const stored of views.storedPages()) live.push(readPage(stored));
  });
  const parsed = Object.values(pages).map((markup) =>
    snapshotOf(
      { format: 'html', bytes: Buffer.from(markup), headers: [['content-type', TYPE]] },
      { url: null },
      'static',
    ),
  );
  expect(parsed.map(({ root }) => shape(root))).toEqual(live.map(({ root }) => shape(root)));
  expect(parsed.map(({ texts }) => texts[0].text)).toEqual(['Да', 'a\u00a0&A', 'Да', 'wide']);
});

test('the part of broken XHTML that Chromium would draw is no page', async () => {
  const site = await web({ '/': answer(200, { 'content-type': TYPE }, page('<p>Half</p><br><p>Lost</p>')) });
  expect((await rendered([`${site.origin}/`])).page).toMatchObject({ outcome: 'unreadable', mode: 'rendered' });
});

test('XHTML is read from files and archives, and is a failure where a browser shows an error', async () => {
  const sound = page('<p><![CDATA[Да]]></p>');
  const archived = (name, body) => warcResponse(`http://a.example/${name}`, body, { http: { 'Content-Type': TYPE } });
  const { pages } = await imported({
    'a.xhtml': sound,
    'b.mht': `Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Type: ${TYPE}\r\n\r\n${sound}\r\n--B--\r\n`,
    'c.warc': Buffer.concat([archived('a', sound), archived('b', page('<p>a<br></p>')), archived('c', page('&nbsp;'))]),
  });
  expect(pages.map(({ text, outcome }) => text ?? outcome)).toEqual(['Да', 'Да', 'Да', 'unreadable', 'unreadable']);
});
