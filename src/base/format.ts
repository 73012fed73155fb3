// Numbers and tables as people read them.

import { printable } from './text.js';

export const count = (value: number): string => Math.round(value).toLocaleString('en-US');

/** Two significant digits below 1%, so that a rare share never prints as zero. */
export function percent(share: number | null | undefined): string {
  if (share === null || share === undefined || Number.isNaN(share)) return 'n/a';
  const value = 100 * share;
  return `${value === 0 || Math.abs(value) >= 0.995 ? value.toFixed(1) : value.toPrecision(2)}%`;
}

export const interval = ({ low, high }: { low: number | null; high: number | null }): string =>
  low === null ? 'n/a' : `${percent(low)} to ${percent(high)}`;

/** Aligned columns for a terminal. Columns of numbers align right. Cells are made inert. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [header, ...rows].map((cells) => cells.map(printable));
  const columns = header.map((_, at) => ({
    width: lines.reduce((most, cells) => Math.max(most, cells[at]?.length ?? 0), 0),
    numeric: rows.every((cells) => /^(-?[\d.,]+%?|n\/a|)$/.test(cells[at] ?? '')),
  }));
  const line = (cells: string[]) =>
    columns.map(({ width, numeric }, at) => (cells[at] ?? '')[numeric ? 'padStart' : 'padEnd'](width)).join('  ');
  return lines.map((cells) => line(cells).trimEnd()).join('\n');
}
