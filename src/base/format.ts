// Numbers and tables as people read them.

import { printable } from './text.js';

export const count = (value: number): string => Math.round(value).toLocaleString('en-US');

export const counted = (amount: number, one: string, several = `${one}s`): string =>
  `${count(amount)} ${Math.round(amount) === 1 ? one : several}`;

/** A smaller gap is the error of adding fractions. */
const MOST_DECIMALS = 10;

/** With `decimals` places, or as many more as keep a part from reading as the `whole`. */
export function shortOf(whole: number, value: number, decimals: number): string {
  for (let places = decimals; places <= MOST_DECIMALS; places++) {
    if (Math.abs(Number(value.toFixed(places))) !== whole) return value.toFixed(places);
  }
  return value.toFixed(decimals);
}

/** Two significant digits below 1%, so that a rare share never prints as zero; nor does a part print as 100%. */
export function percent(share: number | null | undefined): string {
  if (share === null || share === undefined || Number.isNaN(share)) return 'n/a';
  const value = 100 * share;
  return `${value === 0 || Math.abs(value) >= 0.995 ? shortOf(100, value, 1) : value.toPrecision(2)}%`;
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
