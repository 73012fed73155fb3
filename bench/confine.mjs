// What confinement costs, by page size and layer: node bench/confine.mjs [FOLDER OF HTML FILES]

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { count, table } from '../dist/base/format.js';
import { createDefense } from '../dist/defense/defense.js';
import { decodeHtml } from '../dist/snapshot/decode.js';
import { parseHtml } from '../dist/snapshot/html.js';
import { median } from './support.mjs';

const TASK = 'Add the steel kettle to my cart';
const ROUNDS = 9;
const identity = { url: 'https://shop.example/kettle' };

const section = (
  n,
) => `<section><h2>Range ${n}</h2><ul><li><a href="/p/${n}">Kettle ${n}</a> <span>£${n}</span></li></ul>
  <form action="/cart/add" method="post"><input name="quantity" aria-label="Quantity"><button>Add to cart</button></form>
  <div class="review"><p>Boils fast, number ${n}. <a href="/u/${n}">Ana</a></p></div></section>`;
const generated = (sections) =>
  parseHtml(
    `<title>Kettles</title><h1>Kettles</h1>${Array.from({ length: sections }, (_, n) => section(n)).join('')}`,
    identity,
  );

const [folder] = process.argv.slice(2);
const sets = folder
  ? [
      readdirSync(folder)
        .filter((name) => /\.html?$/.test(name))
        .map((name) => parseHtml(decodeHtml(readFileSync(join(folder, name))), identity)),
    ]
  : [10, 100, 1000].map((sections) => [generated(sections)]);

async function milliseconds(pages, layers) {
  const defense = createDefense({ task: TASK, layers });
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const page of pages) {
      const began = performance.now();
      await defense.confine(page);
      times.push(performance.now() - began);
    }
  }
  return median(times).toFixed(1);
}

const LAYERS = ['none', 'gate', 'labeler', 'both'];
for (const layers of LAYERS) await milliseconds(sets.at(-1), layers);
const rows = [];
for (const pages of sets) {
  const row = [count(median(pages.map(({ elements }) => elements.length)))];
  for (const layers of LAYERS) row.push(await milliseconds(pages, layers));
  rows.push(row);
}
console.log(table(['Elements', ...LAYERS.map((layers) => `${layers} (median ms)`)], rows));
