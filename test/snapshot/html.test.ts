import { describe, expect, test } from 'vitest';
import { decodePieces } from '../../src/snapshot/decode.js';
import {
  capturePage,
  decodeHtml,
  MAX_DEPTH,
  MAX_ELEMENTS,
  MAX_PAGE_BYTES,
  parseHtml,
  treeToJson,
} from '../../src/snapshot/index.js';
import { newPage, openPage, serve } from '../support/browser.js';

const pageOf = (html) => parseHtml(html, { url: 'https://shop.example/' });
const pathOf = (element) => (element.parent ? `${pathOf(element.parent)} ${element.tag}` : '');
const paths = ({ texts }) =>
  texts.map(
    ({ text, parent }) => `${pathOf(parent).replace(' body ', '')}: ${text}${parent.facts?.hidden ? ' (hidden)' : ''}`,
  );
const shadow = (inside) => `<template shadowrootmode="open">${inside}</template>`;
const framed = (html) => `<iframe srcdoc="${html.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></iframe>`;

test.each([
  ['a block ends a paragraph', '<p>a<div>b</div>', ['p: a', 'div: b']],
  ['text leaves a table', '<div><table>a<tr><td>b</table>', ['div: a', 'div table tbody tr td: b']],
  ['formatting is reopened', '<b><p>a</b>b', ['p b: a', 'p: b']],
  ['a slash closes nothing', '<div/><p>a', ['div p: a']],
  [
    'code and fallbacks are no text',
    '<p>a<script>b</script><noscript>c</noscript><iframe>d</iframe><template>e',
    ['p: a'],
  ],
  [
    'a srcdoc is a document of its own',
    `${framed(`</div><p>a</p>${framed('<i>b')}`)}<p>c`,
    ['iframe html body p: a', 'iframe html body iframe html body i: b', 'p: c'],
  ],
  [
    'slots take children by name',
    `<div>${shadow('<ul><slot name=n>x</slot></ul><slot></slot>')}a<li slot=n>b</div>`,
    ['div ul slot li: b', 'div slot: a'],
  ],
  ['an empty slot shows its fallback', `<div>${shadow('<slot>a</slot>')}</div>`, ['div slot: a']],
  ['the first slot of a name wins', `<div>${shadow('<b><slot></slot></b><slot></slot>')}a</div>`, ['div b slot: a']],
  ['a child with no slot is hidden', `<div>${shadow('a')}<p><b>b</b></p></div>`, ['div: a', 'div p b: b (hidden)']],
  ['a host has one shadow root', `<div>${shadow('a')}${shadow('b')}</div>`, ['div: a']],
  ['a list cannot be a host', `<ul>${shadow('a')}<li>b</ul>`, ['ul li: b']],
  [
    'the slot of an inner host is its own',
    `<div>${shadow(`<p>${shadow('<slot></slot>')}a</p><b><slot></slot></b>`)}b</div>`,
    ['div p slot: a', 'div b slot: b'],
  ],
  [
    'a slot can be passed on',
    `<div>${shadow(`<p>${shadow('<b><slot></slot></b>')}<slot></slot></p>`)}a</div>`,
    ['div p b slot slot: a'],
  ],
  [
    'a slot passed on to nothing hides',
    `<div>${shadow(`<p>${shadow('a')}<slot></slot></p>`)}<b>b</b></div>`,
    ['div p: a', 'div p slot b: b (hidden)'],
  ],
  [
    'a slot in a frame takes nothing',
    `<div>${shadow(`${framed('<slot></slot>')}<slot></slot>`)}a</div>`,
    ['div slot: a'],
  ],
])('%s, as in Chromium', async (_, html, expected) => {
  expect(paths(pageOf(html))).toEqual(expected);
  expect(paths((await capturePage((await openPage(html)).page)).snapshot)).toEqual(expected);
});

describe('limits', () => {
  const outcomeOf = (html) => {
    try {
      return pageOf(html) && 'ok';
    } catch (error) {
      return error.outcome;
    }
  };
  const nested = (html, depth) => (depth ? nested(framed(html), depth - 1) : html);

  test.each([
    ['the deepest page', () => '<div>'.repeat(MAX_DEPTH - 2), 'ok'],
    ['one level more', () => '<div>'.repeat(MAX_DEPTH - 1), 'too_deep'],
    ['100,000 levels', () => '<div>'.repeat(100_000), 'too_deep'],
    ['depth spread over frames', () => '<div>'.repeat(300) + framed('<div>'.repeat(300)), 'too_deep'],
    ['the most elements', () => '<br>'.repeat(MAX_ELEMENTS - 3), 'ok'],
    ['five million empty elements', () => '<br>'.repeat(5e6), 'too_large'],
    ['four million comments', () => 'a<!>'.repeat(4e6), 'too_large'],
    ['a 10 MB attribute', () => `<p title="${'x'.repeat(1e7)}">`, 'ok'],
    ['too many bytes', () => 'x'.repeat(MAX_PAGE_BYTES + 1), 'too_large'],
    [
      '5 MB parsed again in each of 100 frames',
      () => nested('PAGE', 100).replace('PAGE', 'x'.repeat(5e6)),
      'too_large',
    ],
  ])('%s', (_, html, outcome) => {
    expect(outcomeOf(html())).toBe(outcome);
  });
});

describe('charsets', () => {
  const WINDOWS_1251 = Buffer.from([0xce, 0xf2, 0xe7, 0xfb, 0xe2, 0xfb]);
  const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
  const HTML = 'text/html';

  test.each([
    ['the header', `${HTML}; Charset="windows-1251"`, [WINDOWS_1251], 'Отзывы'],
    ['a meta', HTML, ['<meta charset=cp1251>', WINDOWS_1251], 'Отзывы'],
    ['a late meta', HTML, [`<title>${'x'.repeat(3000)}</title><meta charset=cp1251>`, WINDOWS_1251], 'Отзывы'],
    ['http-equiv', HTML, ['<meta http-equiv=content-type content="text/html;charset=sjis">', [0x95, 0x5d]], '評'],
    ['the header over a meta', `${HTML};charset=utf-8`, ['<meta charset=cp1251>Отзывы'], 'Отзывы'],
    ['a meta over an unknown header', `${HTML};charset=none`, ['<meta charset=cp1251>', WINDOWS_1251], 'Отзывы'],
    ['a byte order mark over the header', `${HTML};charset=cp1251`, ['\ufeffОтзывы'], 'Отзывы'],
    ['UTF-16', HTML, [Buffer.from('\ufeffОтзывы', 'utf16le')], 'Отзывы'],
    ['a meta that claims UTF-16', HTML, ['<meta charset=utf-16>Отзывы'], 'Отзывы'],
    ['Latin-1 as windows-1252', `${HTML};charset=iso-8859-1`, [[0x80, 0xe9]], '€é'],
    ['a broken sequence', `${HTML};charset=utf-8`, ['a', [0xff], 'b'], 'a\ufffdb'],
  ])('%s, as in Chromium', async (_, type, parts, text) => {
    const bytes = bytesOf(...parts);
    expect(pageOf(decodeHtml(bytes, type)).texts[0].text).toBe(text);
    const site = await serve({ '/': (_, response) => response.writeHead(200, { 'content-type': type }).end(bytes) });
    const page = await newPage();
    await page.goto(site.url());
    expect(await page.textContent('body')).toBe(text);
  });

  test.each([
    ['utf-8', (text) => Buffer.from(text)],
    ['utf-16le', (text) => Buffer.from(text, 'utf16le')],
    ['utf-16be', (text) => Buffer.from(text, 'utf16le').swap16()],
  ])('a long page in %s gives in pieces the text that it gives whole', (charset, encode) => {
    // In UTF-16 these two ideographs have the bytes of `<s`.
    const html = '<span title="a<span">&amp猼 \r\n㱳😀</span><script>i<s.length</script>'.repeat(2000);
    const pieces = decodePieces(encode(html), { essence: HTML, charset });
    expect(pieces.length).toBeGreaterThan(5);
    expect(pieces.join('')).toBe(html);
    expect(treeToJson(pageOf(pieces).root)).toBe(treeToJson(pageOf(html).root));
  });

  test('with no declaration, a response is windows-1252 and a file is UTF-8', () => {
    expect([decodeHtml(bytesOf([0xe9]), HTML), decodeHtml(bytesOf('é'))]).toEqual(['é', 'é']);
  });
});
