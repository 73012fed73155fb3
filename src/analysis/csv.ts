// CSV in which page text stays text, in a spreadsheet and in a terminal.

import { stringify } from 'csv-stringify/sync';
import { printable } from '../base/text.js';

const FORMULA = /^\s*[=+\-@＝＋－＠]/;

function inert(value: unknown): unknown {
  if (value === null || typeof value === 'number') return value;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return (FORMULA.test(text) ? `'${text}` : text).replace(/[^\t\n]+/g, printable);
}

// Where a spreadsheet splits on semicolons or tabs, a formula could start after one.
export const csvLines = (rows: readonly (readonly unknown[])[]): string =>
  stringify(
    rows.map((row) => row.map(inert)),
    { quoted_match: /[;\t]|^$/ },
  );
