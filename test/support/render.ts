import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Study } from '../../src/store/index.js';
import { prismata, scratch } from './study.js';
import { crawled, rowsOf, seedFile } from './web.js';

/** Crawls with the browser. Each page comes with its parsed `details` and its `text`, hidden text included. */
export async function rendered(seeds, { render = {}, ...options } = {}) {
  const { study, outcomes } = await crawled(seeds, { render, ...options });
  const pages = await pagesOf(study);
  return { study, outcomes, pages, page: pages[0] };
}

/** The same pages by the command line, since Node reads its authorities only as it starts. */
export async function renderedByCommand(seeds, options, ...more) {
  const study = scratch();
  const args = ['crawl', seedFile(seeds), '--study', study, '--render', '--delay', '0', ...more];
  const { status, stderr } = await prismata(args, options);
  if (status) throw new Error(stderr);
  return pagesOf(Study.open(study));
}

async function pagesOf(study) {
  const rows = await rowsOf(study, 'FROM pages ORDER BY url');
  const texts = await rowsOf(study, 'SELECT page_id, text FROM texts ORDER BY position');
  return rows.map((row) => ({
    ...row,
    details: JSON.parse(row.details ?? '{}'),
    text: texts.flatMap(({ page_id, text }) => (page_id === row.page_id ? text.trim() : [])).join(' | '),
  }));
}

/** The live processes below `ancestor`. */
function descendants(ancestor) {
  const all = execFileSync('ps', ['-eww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => /^\s*(\d+)\s+(\d+) [^Z]\S*\s+(.*)/.exec(line))
    .filter(Boolean)
    .map(([, pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }));
  const below = (pid) => all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(ancestor);
}

export const browserProcesses = (ancestor = process.pid) =>
  descendants(ancestor).filter(({ command }) => /chrom/i.test(command));

export function isRunning({ pid }) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
