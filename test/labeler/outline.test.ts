import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outline, outlineText } from '../../src/labeler/index.js';
import { outlineParts } from '../../src/labeler/outline-text.js';
import { parseHtml } from '../../src/snapshot/index.js';
import { prismata, scratch, studyOf } from '../support/study.js';

const URL = 'https://shop.example/';
const pageOf = (html) => parseHtml(html, { url: URL });
const textOf = (html) => outlineText(pageOf(html), outline(pageOf(html)));

const review = (name) => `<li class="review p-2"><b class=author>${name}</b><p>By <i>${name}</i></p></li>`;
const SHOP = `<title>Kettle</title><div class=row><div><h1>Kettle</h1></div></div><script>code()</script>
  <ol>${['Ann', 'Bo', 'Cy'].map(review).join('')}</ol><div id=ad-top></div><div class=spacer></div>
  <iframe src="https://video.example/1"></iframe>`;
const SHOP_OUTLINE = `page "https://shop.example/" titled "Kettle"
0 html body
 4 div.row h1 "Kettle"
 8 ol
  9 li.review ×3
   10 b.author ×3 "Ann" "Bo" +1 more
   11 p ×3 "By Ann" "By Bo" +1 more
 21 div#ad-top
 23 iframe[src*="video.example"]`;

test('wrappers join, repeats fold, and slots and frames stay', () => {
  expect(textOf(SHOP)).toBe(SHOP_OUTLINE);
});

test('repeats on two sides of a heading stay apart', () => {
  expect(textOf('<p>a<p>b<p>c</p><h2>Readers write</h2><p>d<p>e<p>f').match(/×\d/g)).toEqual(['×3', '×3']);
});

test('a page cannot forge a line or drive a terminal', () => {
  const text = textOf('<p class=\'a"b\' id="x\n7 p" aria-label="\n8 p">one"\n9 p "two\u001b[2J\u2028 10 p</p>');
  expect(text.split('\n')).toHaveLength(3);
  expect(text).not.toContain('\u001b');
});

test('every text is in a part that fits, on a line that stands for it', () => {
  const tags = ['<div>', '</div>', '<p>', '<li>', '<li class=entry>', '<b>', '</b>', '<a>', '</a>', '<h2>', '</h2>'];
  const pieces = fc.array(fc.constantFrom(...tags, 'WORD', 'WORD'), { maxLength: 12 });
  const blocks = fc.array(fc.tuple(pieces, fc.integer({ min: 1, max: 5 })), { maxLength: 12 });
  fc.assert(
    fc.property(blocks, fc.boolean(), (blocks, fold) => {
      let words = 0;
      const html = blocks.map(([inside, times]) => `<section>${inside.join('')}</section>`.repeat(times)).join('');
      const page = pageOf(html.replaceAll('WORD', () => `w${words++}.`));
      const parts = outlineParts(page, outline(page, { fold }), 400);
      for (const { text } of parts) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(400);
      for (const { text, parent } of page.texts) {
        const part = parts.find((part) => part.text.includes(text));
        const holds = ({ index, end }) => index <= parent.index && parent.index < end;
        expect(
          part?.lines.some(({ elements }) => elements.some(holds)),
          text,
        ).toBe(true);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('the command outlines a file and a stored page alike', async () => {
  const file = join(scratch(), 'page.html');
  writeFileSync(file, SHOP);
  const { dir } = await studyOf({ [URL]: SHOP });
  expect((await prismata(['outline', file, '--url', URL])).stdout).toBe(`${SHOP_OUTLINE}\n`);
  expect((await prismata(['outline', 'https://shop.example', '--study', dir])).stdout).toBe(`${SHOP_OUTLINE}\n`);
  expect((await prismata(['outline', 'https://gone.example/', '--study', dir])).stderr).toContain('has no ok page');
});
