// Times every command, library entry and MCP tool on a small and a large generated input.
// Usage: node bench/interfaces.mjs [--times 10] [--only REGEX]     --times: how much larger the large input is

import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { count, table } from '../dist/base/format.js';
import { listenOnLoopback } from '../dist/base/loopback.js';
import { packageFile } from '../dist/base/package.js';
import { TOOLS } from '../dist/defense/mcp/tools.js';
import { encodeWeights, readWeights } from '../dist/labeler/models/weights.js';
import { COMMANDS, ENTRIES, FORM, TOOL_CALLS } from './interface-calls.mjs';
import { BIN, generatedHtml, median, scratchFolder, start, startRedis } from './support.mjs';

const { values } = parseArgs({ options: { times: { type: 'string', default: '10' }, only: { type: 'string' } } });
const SMALL = { study: 10, list: 10_000 };
const wanted = (name) => new RegExp(values.only ?? '').test(name);
const node = (...args) => promisify(execFile)('node', args, { cwd: packageFile(''), maxBuffer: 2 ** 28 });
const range = (length, make) => Array.from({ length }, (_, n) => make(n));

async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const served = new Map();
const server = createServer(({ url }, response) =>
  response.writeHead(served.has(url) ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(served.get(url)),
);
const proxy = `http://127.0.0.1:${await listenOnLoopback(server)}`;
const queue = wanted('prismata/queue') ? await startRedis() : undefined;

const scratch = scratchFolder();
let paths = 0;
const fresh = () => join(scratch, `${paths++}`);
function written(name, content) {
  const file = `${fresh()}-${name}`;
  writeFileSync(file, content);
  return file;
}

async function generatedInput(times) {
  const pages = range(SMALL.study * times, generatedHtml);
  const urls = pages.map((_, n) => `http://site${n}.test/`);
  const html = pages.slice(0, times).join('').replace('<body>', `<body>${FORM}`);
  const list = range(SMALL.list * times, (n) => `${n + 1},site${n}.com\n`).join('');
  const marks = [{ selector: 'li.comment', origin: 'user' }];
  const input = {
    proxy,
    queue,
    urls,
    url: `${proxy}/${times}`,
    task: `Add the kettle at ${proxy} to my cart`,
    bytes: { page: html.length, study: pages.join('').length, list: list.length },
    file: written('page.html', html),
    list: written('list.csv', list),
    seeds: written('seeds.txt', urls.join('\n')),
    annotations: written(
      'annotations.jsonl',
      urls.map((url) => JSON.stringify({ url, labelled_by: 'script', exhaustive: true, marks })).join('\n'),
    ),
    // The shipped weights under another name, so that every page is labelled again.
    weights: written('weights.bin', encodeWeights(readWeights(packageFile('data/weights.bin')))),
    folder: fresh(),
    study: fresh(),
  };
  served.set(`/${times}`, html).set(`/${times}?first`, html);
  mkdirSync(input.folder);
  for (const [n, page] of pages.entries()) {
    served.set(urls[n], page);
    writeFileSync(join(input.folder, `${n}.html`), page);
  }
  await node(BIN, 'crawl', input.seeds, '--study', input.study, '--proxy', proxy);
  const { stdout } = await node(BIN, 'stats', '--study', input.study, '--format', 'json');
  if (JSON.parse(stdout).pages !== pages.length) throw new Error(`The study lacks pages: ${stdout}`);
  return input;
}

async function timeCommand({ name, args, ready, limit }, input) {
  const copy = (to = fresh()) => cpSync(input.study, to, { recursive: true }) ?? to;
  const words = [BIN, name, ...args({ ...input, out: fresh(), copy })];
  const run = ready ? async () => (await start('node', words, ready)).kill('SIGKILL') : () => node(...words);
  const times = [];
  while (times.length < (limit && input === inputs[0] ? 5 : 1)) times.push(await milliseconds(run));
  return { ms: median(times) };
}

/** In a new process, so that the import is cold. The page is parsed, and the store loaded, between the two timings. */
async function timeEntry({ name, on, call }, input) {
  const script = `const input = ${JSON.stringify({ ...input, out: fresh() })};
    const began = performance.now();
    const entry = await import('${name}');
    const importMs = performance.now() - began;
    input.html = (await import('node:fs')).readFileSync(input.file, 'utf8');
    if (${on === 'page' && name !== 'prismata/snapshot'}) input.page = (await import('prismata/snapshot')).parseHtml(input.html, input);
    if (${on === 'study'}) input.store = await import('prismata/store');
    const called = performance.now();
    await (${call})(entry, input);
    console.log(JSON.stringify({ importMs, ms: performance.now() - called }));`;
  return JSON.parse((await node('--input-type=module', '-e', script)).stdout);
}

/** One session, in the order of the table. A refusal is no timing. */
async function timeTools({ task, url }) {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({
    command: 'node',
    args: [BIN, 'mcp', '--task', task],
    env: process.env,
    stderr: 'ignore',
  });
  const times = { mcp: await milliseconds(() => client.connect(transport)) };
  let observation = '';
  const ref = (name) => new RegExp(`"${name}"[^\\n]*\\[ref=(\\w+)\\]`).exec(observation)?.[1];
  async function call(name, args) {
    const {
      content: [{ text }],
      isError,
    } = await client.callTool({ name, arguments: args });
    if (isError || text.includes('no snapshot follows')) throw new Error(`${name}: ${text}`);
    if (text.includes('[ref=')) observation = text;
  }
  // Starts the browser, and gives the history a page to go back to.
  await call('browser_navigate', { url: `${url}?first` });
  for (const [name, argsOf] of Object.entries(TOOL_CALLS)) {
    const args = argsOf({ url, ref });
    times[name] = await milliseconds(() => call(name, args));
  }
  await client.close();
  return times;
}

const inputs = [await generatedInput(1), await generatedInput(Number(values.times))];
const results = [];
for (const [jobs, time] of [
  [COMMANDS, timeCommand],
  [ENTRIES, timeEntry],
]) {
  for (const job of jobs.filter(({ name }) => wanted(name))) {
    console.error(job.name);
    const { ms, importMs } = await time(job, inputs[0]);
    results.push({ ...job, importMs, small: ms, large: job.on && (await time(job, inputs[1])).ms });
  }
}
if (['mcp', ...Object.keys(TOOL_CALLS)].some(wanted)) {
  console.error('mcp');
  const [{ mcp, ...small }, large] = [await timeTools(inputs[0]), await timeTools(inputs[1])];
  results.push({ name: 'mcp', small: mcp });
  for (const name of Object.keys(small)) results.push({ name, on: 'page', small: small[name], large: large[name] });
}

const msPerMegabyte = ({ on, large }) => on && large / (inputs[1].bytes[on] / 2 ** 20);
results.sort((a, b) => (msPerMegabyte(b) ?? 0) - (msPerMegabyte(a) ?? 0) || b.small - a.small);
const rows = results.map((result) => {
  const { name, on = '', importMs, small, large, limit } = result;
  const figures = [importMs, small, large, msPerMegabyte(result)].map((ms) => (ms === undefined ? '' : count(ms)));
  return [name, on, ...figures, limit ? `${limit} ms: ${small <= limit ? 'met' : 'MISSED'}` : ''];
});
console.log(
  table(['interface', 'input', 'import ms', 'small ms', 'large ms', 'large, ms per MB', 'limit on small'], rows),
);

const timed = new Set(results.map(({ name }) => name));
const untimed = [
  ...readdirSync(packageFile('src/cli/commands')).map((file) => basename(file, '.ts')),
  ...Object.keys(JSON.parse(readFileSync(packageFile('package.json'))).exports).map(
    (path) => `prismata${path.slice(1)}`,
  ),
  ...TOOLS.map(({ name }) => name),
].filter((name) => wanted(name) && !timed.has(name));
const kilobytes = (on) => `${inputs.map(({ bytes }) => count(bytes[on] / 1024)).join(' and ')} KB`;
console.log(`
Small inputs: one page, a study of ${SMALL.study} such pages, a list of ${count(SMALL.list)} sites. Large ones are ${values.times} times that.
Page: ${kilobytes('page')}. Study: ${kilobytes('study')} of HTML. List: ${kilobytes('list')}.
Commands include start-up; annotate and mcp are timed until they are ready. An entry's call is its first, in a new process.
Each figure is one run, or the median of five where there is a limit. attack draws one trial a page and replays nothing.
Not timed: ${[...untimed, 'downloads of site lists', 'requests to a model'].join(', ')}.`);
process.exit();
