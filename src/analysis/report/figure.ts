// One figure of the report: its plots, its table, where the numbers come from, and the pages behind them.

import { count, interval, percent } from '../../base/format.js';
import { csvLines } from '../csv.js';
import type { Estimate } from '../intervals.js';
import { questionSql } from '../sql-files.js';
import { type Content, download, Html, html } from './html.js';
import type { Panel } from './plots.js';

/** A number is a count. */
type Cell = string | number | Partial<Estimate>;

export interface ExampleGroup {
  label: string;
  examples: Html[];
}

export interface ReportFigure {
  /** Its anchor, and the stem of its files. */
  name: string;
  title: string;
  caption: Content;
  panels: Panel[];
  /** Each row maps the column names to its cells. */
  rows: Record<string, Cell>[];
  /** The question that it answers, or else the command that made it. */
  source: { question: string } | { command: string };
  examples: ExampleGroup[];
}

/** Plots and tables show this many rows. The CSV has them all. */
export const MOST_ROWS = 12;

function cellHtml(cell: Cell): Html {
  if (typeof cell === 'string') return html`<td class="words"><bdi>${cell}</bdi></td>`;
  if (typeof cell === 'number') return html`<td>${count(cell)}</td>`;
  const { share, low = null, high = null } = cell;
  return html`<td>${percent(share)}${low !== null && html` <small>${interval({ low, high })}</small>`}</td>`;
}

function tableHtml(rows: ReportFigure['rows'], title: string): Html {
  const header = Object.entries(rows[0]!).map(
    ([name, cell]) => html`<th scope="col" class="${typeof cell === 'string' && 'words'}">${name}</th>`,
  );
  const body = rows.slice(0, MOST_ROWS).map((row) => html`<tr>${Object.values(row).map(cellHtml)}</tr>`);
  return html`<div class="scroll" tabindex="0" role="group" aria-label="${title}"><table><thead><tr>${header}</tr></thead><tbody>${body}</tbody></table></div>
    ${rows.length > MOST_ROWS && html`<p class="aside">The first ${MOST_ROWS} of ${count(rows.length)} rows. The CSV has them all.</p>`}`;
}

function csvOf(rows: ReportFigure['rows']): string {
  const flat = rows.map((row) =>
    Object.entries(row).flatMap(([heading, cell]): [string, unknown][] => {
      const name = heading.toLowerCase().replace(/\W+/g, '_');
      if (typeof cell !== 'object') return [[name, cell]];
      const bounds = 'low' in cell ? (['low', 'high'] as const) : [];
      return [[name, cell.share ?? null], ...bounds.map((end): [string, unknown] => [`${name}_${end}`, cell[end]])];
    }),
  );
  return csvLines([flat[0]!.map(([name]) => name), ...flat.map((row) => row.map(([, value]) => value))]);
}

export function figureHtml(figure: ReportFigure, number: number): Html {
  const { name, title, source, rows } = figure;
  const panels = figure.panels.map(
    ({ svg, title }, at) =>
      html`<div class="panel"><div role="img" aria-label="${title}">${new Html(svg)}</div>${download('SVG', `${name}-${at + 1}.svg`, 'image/svg+xml', svg)}</div>`,
  );
  const groups = figure.examples.filter(({ examples }) => examples.length);
  const examples = groups.map(({ label, examples }) => html`<h4><bdi>${label}</bdi></h4>${examples}`);
  const [label, code] =
    'question' in source
      ? ['SQL', `-- prismata query ${source.question} --study DIR\n${questionSql(source.question)}`]
      : ['Command', source.command];
  return html`<figure id="${name}">
    <figcaption><h3><span>Figure ${number}</span> ${title}</h3><p>${figure.caption}</p></figcaption>
    <div class="panels">${panels}</div>
    ${tableHtml(rows, title)}
    <p class="files">${download('Table as CSV', `${name}.csv`, 'text/csv', csvOf(rows))}</p>
    ${groups.length > 0 && html`<details class="examples"><summary>Examples</summary>${examples}</details>`}
    <details class="source"><summary>${label}</summary><pre>${code}</pre></details>
  </figure>`;
}
