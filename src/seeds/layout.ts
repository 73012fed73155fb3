// Finds the separator, the header and the columns of a site list from its first lines.

import { CsvError, parse } from 'csv-parse/sync';
import { UserError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { siteOf } from '../snapshot/site.js';
import { parseAddress } from './address.js';

export interface Layout {
  /** Absent where a line is one address. */
  separator?: string;
  /** The header's line, from 1; 0 where there is none. */
  headerLine: number;
  header: string[];
  /** Positions of columns, or -1. */
  address: number;
  rank: number;
  category: number;
}

const SEPARATORS = ['\t', ',', ';', '|'];
const LINES_LOOKED_AT = 200;

// Best first: a URL says more than its domain.
const ADDRESS_NAMES = [
  /^(seed|page|site|website)?ur[li]s?$/,
  /^origins?$/,
  /^(root)?domain(name)?s?$/,
  /^host(name)?s?$/,
  /^((web)?site|seed|link|homepage|(web)?address)(e?s)?$/,
];
const RANK_NAMES = [/^(global|tranco|crux)?rank(ing|bucket)?$/, /^(position|bucket)$/];
const CATEGORY_NAMES = [/^categor(y|ies)$/, /^(topic|sector)$/];

/** Calls `take` with the trimmed cells of each row and the line where it ends. */
export function eachRow(
  text: string,
  separator: string | undefined,
  take: (cells: string[], line: number) => void,
): void {
  if (separator && separator !== ' ' && text.includes('"')) {
    const rows: [string[], number][] = [];
    try {
      parse(text, {
        delimiter: separator,
        record_delimiter: '\n',
        relax_column_count: true,
        relax_quotes: true,
        ltrim: separator !== '\t',
        on_record: (cells: string[], { lines }) => void rows.push([cells, lines]),
      });
      for (const [cells, line] of rows) take(cells.map(unwrap), line);
      return;
    } catch (error) {
      // A quote that is never closed would take the rest of the file with it. Line by line, it costs only its own.
      if (!(error instanceof CsvError)) throw error;
    }
  }
  let line = 0;
  for (const row of text.split('\n')) {
    take((separator ? row.split(separator === ' ' ? /(?<=\S)\s+/ : separator) : [row]).map(unwrap), ++line);
  }
}

const unwrap = (cell: string): string => cell.trim().replace(/^"(.*)"$|^'(.*)'$|^<(.*)>$/s, '$1$2$3');

export function layoutOf(text: string, name: string): Layout {
  const head = new RegExp(`^(?:\\s*.+){0,${LINES_LOOKED_AT}}`).exec(text)![0];
  const tables = [...SEPARATORS, undefined, ' '].map((separator) => {
    const rows: Row[] = [];
    eachRow(head, separator, (cells, line) => cells.some(Boolean) && rows.push({ cells, line }));
    return { separator, rows };
  });
  const headed = tables.flatMap(({ separator, rows }) => headedLayout(rows, separator) ?? []);
  if (headed.length) return headed.reduce((best, next) => (next.headerLine > best.headerLine ? next : best));

  const lines = tables.find(({ separator }) => !separator)!.rows;
  for (const { separator, rows } of tables) {
    const split = rows.filter(({ cells }) => cells.length > 1 && cells.some(parseAddress));
    const whole = lines.filter(({ cells }) => parseAddress(cells[0]!));
    if (!separator || split.length <= rows.length / 2) continue;
    const splitLines = new Set(split.map(({ line }) => line));
    const wholeLines = new Set(whole.map(({ line }) => line));
    if (separator !== '\t' && split.every(({ line, cells }) => wholeLines.has(line) && cells.slice(1).some(Boolean))) {
      if (separator === ' ' || whole.some(({ line }) => !splitLines.has(line))) continue;
      throw new UserError(
        `${name}:${whole[0]!.line}: cannot tell whether ${quoted(separator)} in ${quoted(whole[0]!.cells[0]!)} is part of the URL. Add a header line: "url" if it is, or "url${separator}category" if it is not.`,
      );
    }
    const address = bestColumn(split, parseAddress);
    const crowded = split.find(
      ({ cells }) => new Set(cells.flatMap((cell) => parseAddress(cell) ?? []).map(({ url }) => siteOf(url))).size > 1,
    );
    if (crowded)
      throw new UserError(
        `${name}:${crowded.line}: the line names several sites. Give each its own line, or add a header that calls one column "url".`,
      );
    const rank = bestColumn(split, parseRank);
    return { separator, headerLine: 0, header: [], address, rank, category: -1 };
  }
  return { headerLine: 0, header: [], address: 0, rank: -1, category: -1 };
}

interface Row {
  cells: string[];
  line: number;
}

/** The header is the last row above the first address that names a column we know; rows above it are a title. */
function headedLayout(rows: Row[], separator: string | undefined): Layout | undefined {
  const first = rows.findIndex(({ cells }) => cells.some(parseAddress));
  const data = rows.slice(first);
  for (const { cells, line } of rows.slice(0, Math.max(first, 0)).reverse()) {
    if (separator && (cells.length < 2 || (separator === ' ' && cells.length !== data[0]!.cells.length))) continue;
    const header = cells.map((cell) => cell.toLowerCase().replace(/[^\p{L}\d]/gu, ''));
    const holdsAddresses = (at: number) => data.some((row) => parseAddress(row.cells[at] ?? ''));
    const column = (names: RegExp[], fits = (_at: number) => true) =>
      names.map((name) => header.findIndex((cell, at) => name.test(cell) && fits(at))).find((at) => at >= 0) ?? -1;
    const [rank, category] = [column(RANK_NAMES), column(CATEGORY_NAMES)];
    let address = column(ADDRESS_NAMES, holdsAddresses);
    if (address < 0 && separator && (rank >= 0 || category >= 0)) address = bestColumn(data, parseAddress);
    if (address >= 0) return { separator, headerLine: line, header, address, rank, category };
  }
  return undefined;
}

/** The first column in which most cells pass the test, or -1. */
function bestColumn(rows: Row[], test: (cell: string) => unknown): number {
  return (rows[0]?.cells ?? []).findIndex(
    (_, at) => rows.filter(({ cells }) => test(cells[at] ?? '')).length > rows.length / 2,
  );
}

/** A rank is a whole number, so a mark before three digits can only group thousands. */
export function parseRank(text: string): number | undefined {
  const cell = text.normalize('NFKC');
  const digits = /^\d{1,3}([.,'’\s]\d{3})+([.,]00?)?$/.test(cell)
    ? cell.replace(/[.,]00?$|\D/g, '')
    : cell.replace(',', '.');
  const rank = /^\d+(\.\d*)?(e\+?\d+)?$/i.test(digits) ? Number(digits) : Number.NaN;
  return Number.isInteger(rank) && rank < 2 ** 31 ? rank : undefined;
}
