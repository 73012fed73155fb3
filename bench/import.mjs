// Imports a generated WARC and a generated Mind2Web shard, and reads a generated ranking, each in its own process.
// Usage: node bench/import.mjs [SHARD_MEGABYTES]

import { execFileSync } from 'node:child_process';
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from './support.mjs';

const shardBytes = 1e6 * Number(process.argv[2] ?? 600);
const folder = scratchFolder();
const times = (length, make) => Array.from({ length }, (_, at) => make(at));

function writeShard(file) {
  const node = (at) => `backend_node_id="${at}" bounding_box_rect="948,${at}.15625,272,120"`;
  const entry = (step, at) =>
    `<li ${node(at)} class="${at % 5 ? 'item' : 'review'}"><a ${node(at)} is_clickable="true"><text ${node(at)}>Entry ${at} of step ${step}</text></a><div ${node(at)}/></li>`;
  const step = (id) => {
    const page = `<html><body><ul>${times(600, (at) => entry(id, at)).join('')}</ul></body></html>`;
    return {
      action_uid: id,
      raw_html: page,
      cleaned_html: page.slice(0, page.length / 2),
      operation: { op: 'CLICK', value: '' },
      pos_candidates: [{ backend_node_id: '7' }],
      neg_candidates: times(600, (at) => ({
        tag: 'a',
        backend_node_id: `${at}`,
        attributes: JSON.stringify({ node: node(at) }),
      })),
    };
  };
  appendFileSync(file, '[');
  for (let at = 0; statSync(file).size < shardBytes; at++) {
    const task = {
      website: `site${at % 73}`,
      annotation_id: `${at}`,
      confirmed_task: 'Open an entry',
      actions: times(8, (n) => step(`${at}-${n}`)),
    };
    appendFileSync(file, `${at ? ',' : ''}${JSON.stringify(task)}`);
  }
  appendFileSync(file, ']');
}

function writeWarc(file) {
  for (let page = 0; page < 2000; page++) {
    const block = `HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n${times(600, (at) => `<p class="item"><a href="/${at}">Entry ${at} of page ${page}</a></p>`).join('')}`;
    const head = `WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://site${page}.example/\r\nContent-Length: ${block.length}`;
    appendFileSync(file, gzipSync(`${head}\r\n\r\n${block}\r\n\r\n`));
  }
}

const writeRanking = (file) =>
  appendFileSync(file, times(1e6, (at) => `${at + 1},site${(at * 7919) % 1e6}.example\r\n`).join(''));

function measure(name, write, entry, work) {
  const file = join(folder, name);
  write(file);
  const script = `
    import * as prismata from '${new URL(`../dist/${entry}/index.js`, import.meta.url)}';
    const file = ${JSON.stringify(file)};
    const items = ${work};
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    console.log(JSON.stringify({ items, seconds: process.uptime(), cpu: (userCPUTime + systemCPUTime) / 1e6, peakMB: maxRSS / 1e3 }));`;
  appendFileSync(`${file}.mjs`, script);
  const figures = { fileMB: statSync(file).size / 1e6, ...JSON.parse(execFileSync(process.execPath, [`${file}.mjs`])) };
  return [name, Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Number(value.toFixed(1))]))];
}

const importing = "(await prismata.importFiles([file], file + '.study')).outcomes.ok";
const sampling = 'prismata.sampleSeeds(await prismata.readSeeds(file), { size: 1500 }).list.seeds';
console.table(
  Object.fromEntries([
    measure('ranking.csv', writeRanking, 'seeds', sampling),
    measure('pages.warc.gz', writeWarc, 'crawler', importing),
    measure('mind2web.json', writeShard, 'crawler', importing),
  ]),
);
