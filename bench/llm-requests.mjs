// Counts the model judge's requests at a loopback server, beside the elements that it labels.
// The server is a mock: it rebuilds the lineage that it is shown and asks the built-in judge. So "same label" says what
// the reduced lineage loses for that judge, and nothing of any language model.
//
//   node bench/llm-requests.mjs [STUDY] [PAGES]     default: the demo study; all of its pages

import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { forEachConcurrently } from '../dist/base/concurrency.js';
import { count, percent, table } from '../dist/base/format.js';
import { closeServer, listenOnLoopback } from '../dist/base/loopback.js';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { bibaParse, builtinLabeler } from '../dist/labeler/index.js';
import { ModelClient, modelLabeler } from '../dist/labeler/llm/index.js';
import { readPage, Study, Views } from '../dist/store/index.js';
import { BIN, scratchFolder } from './support.mjs';

const EMPTY_STEP = { id: '', class: '', role: '', label: '', microdata: '', hooks: '', frame: '', headings: [] };
const ANNOUNCING_RISK = 0.1;
const { judge } = builtinLabeler();

function mockAnswer(input) {
  const [{ site }, ...steps] = input.split('\n').map((line) => JSON.parse(line));
  // The built-in judge counts depth from the root.
  if (steps[0].tag !== 'html') steps.unshift({ tag: 'html' });
  if (steps[1] && steps[1].tag !== 'body') steps.splice(1, 0, { tag: 'body' });
  const lineage = steps.reduce(
    (parent, step) => ({ site, parent, step: { ...EMPTY_STEP, ...step, key: JSON.stringify(step) } }),
    null,
  );
  const { origin, cue, risk = 0 } = judge.decide(lineage);
  // A model is told to trust what has no cue.
  const cued = cue && cue.kind !== 'tag';
  return { origin: cued ? origin : 'developer', cue: cued ? cue.text : '', announces: risk > ANNOUNCING_RISK };
}

let requests = 0;
const server = createServer(async (request, response) => {
  requests++;
  const content = JSON.stringify(mockAnswer((await json(request)).messages[1].content));
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ model: 'mock', choices: [{ finish_reason: 'stop', message: { content } }] }));
});
const baseUrl = `http://127.0.0.1:${await listenOnLoopback(server)}/v1`;

async function run(pages, name, cacheDir, unsure) {
  const client = new ModelClient({ model: 'mock', baseUrl, apiKey: '', cacheDir });
  const labeler = modelLabeler(client, { unsure });
  const seen = { elements: 0, locked: 0, lockedToo: 0, trusted: 0, trustedToo: 0 };
  requests = 0;
  await forEachConcurrently(pages, client.concurrency, async (stored) => {
    const page = readPage(stored);
    const [builtin, model] = await Promise.all([bibaParse(page, judge), bibaParse(page, labeler.judge)]);
    seen.elements += page.elements.length;
    for (const { parent } of page.texts) {
      const kind = builtin[parent.index] ? 'locked' : 'trusted';
      seen[kind]++;
      if (!builtin[parent.index] === !model[parent.index]) seen[`${kind}Too`]++;
    }
  });
  const shares = [requests / seen.elements, seen.lockedToo / seen.locked, seen.trustedToo / seen.trusted];
  return [name, ...[seen.elements, requests, client.usage.unanswered].map(count), ...shares.map(percent)];
}

const scratch = scratchFolder();
const [dir = join(scratch, 'demo'), most = Infinity] = process.argv.slice(2);
if (!process.argv[2]) {
  execFileSync('node', [BIN, 'demo', '--study', dir], { stdio: 'ignore' });
}
const all = [];
await Views.with(Study.open(dir), {}, async (views) => {
  for await (const page of views.storedPages()) all.push(page);
});
const pages = shuffled(all, seededRandom(1)).slice(0, Number(most));
const rows = [
  await run(pages, 'first', join(scratch, 'all'), false),
  await run(pages, 'repeated', join(scratch, 'all'), false),
  await run(pages, '--unsure', join(scratch, 'unsure'), true),
];
console.log(`${count(pages.length)} pages; the mock answers as the built-in judge does.`);
console.log(
  table(['run', 'elements', 'requests', 'unanswered', 'of elements', 'same label: locked text', 'trusted text'], rows),
);
await closeServer(server);
