import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  actionKind,
  attribute,
  MAX_DEPTH,
  parseHtml,
  parseTreeJson,
  selectAll,
  selectorMaker,
  textOf,
  treeToJson,
} from '../../src/snapshot/index.js';
import { openPage } from '../support/browser.js';

const IDENTITY = { url: 'https://shop.example/' };
const pageOf = (html) => parseHtml(html, IDENTITY);

const PIECES = [
  ...['<div>', '</div>', '<p class="a b">', '<li>', '<b>', '</b>', '<table><td>', 'text', ' ', '"\\\ud83d', '<o:p>'],
  ...[
    '<svg><linearGradient/><foreignObject>',
    '<a@b.c>',
    '<a\u0001b>',
    '<x-y __proto__=1>',
    '<iframe srcdoc="<p>a"></iframe>',
  ],
  ...['<template shadowrootmode=open>', '</template>', '<slot>', '</slot>'],
];
const pages = fc.array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' }).map((all) => all.join(''));
const forAnyPage = (check) =>
  fc.assert(
    fc.property(pages, (html) => void check(pageOf(html))),
    { seed: 1, numRuns: 300 },
  );

test.each([
  ['<a href="">', 'link'],
  ['<a href="/" tabindex=0>', 'link'],
  ['<map><area href="/" id=it>', 'link'],
  ['<svg><a xlink:href="/" id=it>', 'link'],
  ['<span role="LINK">', 'link'],
  ['<div hidden><a href="/" id=it>', 'link'],
  ['<a href=" JavaScript:buy()">', 'control'],
  ['<a href="&#1;java&#10;script:buy()">', 'control'],
  ['<a href="/" onclick="buy()">', 'control'],
  ['<a href="/" role=button>', 'control'],
  ['<button>', 'control'],
  ['<input>', 'control'],
  ['<select>', 'control'],
  ['<textarea>', 'control'],
  ['<label for=x>', 'control'],
  ['<div role="switch checkbox">', 'control'],
  ['<div contenteditable>', 'control'],
  ['<div tabindex=-1>', 'control'],
  ['<a name=top>', undefined],
  ['<div href="/" for=x role=article>', undefined],
  ['<div contenteditable=FALSE>', undefined],
  ['<input type=Hidden>', undefined],
  ['<button hidden>', undefined],
  ['<a href="/" style="color:red; DISPLAY : none">', undefined],
])('%s acts as: %s', (html, kind) => {
  expect(actionKind(selectAll(pageOf(html), html.includes('id=it') ? '#it' : 'body > *')[0])).toBe(kind);
});

test('an element spans exactly its descendants', () => {
  const sizeOf = (node) => (node.tag === null ? 0 : node.children.reduce((sum, child) => sum + sizeOf(child), 1));
  forAnyPage(({ elements }) => {
    expect(elements.map(({ index, end }) => [index, end])).toEqual(elements.map((it, at) => [at, at + sizeOf(it)]));
  });
});

describe('selectors', () => {
  const page = pageOf('<ul id=list><li class="a b">1</li> <li data-x="post_7">2</li><li><b>3</b></li></ul><p>4');

  test.each([
    ['#list > .a.b', '1'],
    ['LI[data-x^=post_]', '2'],
    ['li:nth-child(2), ul + p', '24'],
    ['li:has(b)', '3'],
    ['li:not(.a):contains("2")', '2'],
    ['.A', ''],
  ])('%s', (selector, texts) => {
    expect(selectAll(page, selector).map(textOf).join('')).toBe(texts);
  });

  test.each(['li[', 'li:unknown', 'li::before'])('%s is refused', (selector) => {
    expect(() => selectAll(page, selector)).toThrow(/is not a CSS selector/);
  });

  test("an element's flat selector finds it alone", () => {
    forAnyPage((page) => {
      const selectorOf = selectorMaker(page, 'flat');
      for (const element of page.elements) {
        expect(selectAll(page, selectorOf(element)).map(({ index }) => index)).toEqual([element.index]);
      }
    });
  });

  test("an element's document selector finds it alone in Chromium", async () => {
    const html = `<p id=a></p><o:p id=b></o:p><svg><foreignObject id=c></svg><table><td id=d></table>
      <div><template shadowrootmode=open><ul><slot name=n></slot></ul><slot></slot></template><b id=e></b><b id=f slot=n></b></div>`;
    const [parsed, { page }] = [pageOf(html), await openPage(html)];
    for (const element of selectAll(parsed, '[id]')) {
      const found = await page.evaluate(
        (selector) => [...document.querySelectorAll(selector)].map(({ id }) => id),
        selectorMaker(parsed, 'document')(element),
      );
      expect(found).toEqual([attribute(element, 'id')]);
    }
  });
});

describe('a tree as JSON', () => {
  test('comes back as it was', () => {
    const fields = ['root', 'tag', 'text', 'attributes', 'name', 'value', 'children', 'index', 'end'];
    const shape = (page) => [JSON.stringify(page, fields), page.elements.map(({ facts }) => facts), page.texts.length];
    forAnyPage((page) => expect(shape(parseTreeJson(treeToJson(page.root), IDENTITY, 'static'))).toEqual(shape(page)));
  });

  test('keeps nesting that no HTML parses to', () => {
    const page = parseTreeJson('["p",["class","ugc"],[["div",[],["a"]]]]', IDENTITY, 'rendered');
    expect(selectAll(page, 'p.ugc > div').map(textOf)).toEqual(['a']);
  });

  test('holds no password or token', () => {
    const page = pageOf('<input type=PASSWORD value=secret><input type=hidden value=secret><input value=kept>');
    selectAll(page, 'input')[0].facts = { value: 'secret' };
    expect(treeToJson(page.root)).toMatch(/^(?!.*secret).*kept/);
  });

  test('is refused past the depth limit', () => {
    const deep = `${'["p",[],['.repeat(MAX_DEPTH + 1)}${']]'.repeat(MAX_DEPTH + 1)}`;
    expect(() => parseTreeJson(deep, IDENTITY, 'rendered')).toThrow(/nests more than/);
  });
});
