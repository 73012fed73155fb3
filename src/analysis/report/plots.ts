// Bar plots as SVG that stands alone. Each is as wide as a phone, and a desktop shows two abreast.

import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { count, percent } from '../../base/format.js';
import { clip, printable } from '../../base/text.js';
import type { Estimate } from '../intervals.js';

const COLOURS = { study: '#4a86c5', risk: '#e0764a', paper: '#a9b1bb' };
const [INK, FAINT] = ['#1b2430', '#5b6675'];
const WIDTH = 400;
const ROW_HEIGHT = 26;
const LONGEST_LABEL = 22;

export type Tone = keyof typeof COLOURS;

interface Row {
  label: string;
  tone?: Tone;
}

export interface Panel {
  title: string;
  svg: string;
}

/** Shares with their intervals. An interval that runs off the axis ends in an arrow. */
export function sharePlot(title: string, rows: (Row & Partial<Estimate>)[]): Panel {
  const most = (name: 'share' | 'high') => Math.max(0, ...rows.map((row) => row[name] ?? 0));
  const widest = Math.max(most('share'), most('high')) || 1;
  const end = Math.min(widest, 2.5 * most('share') || widest);
  const bounded = rows.flatMap(({ low, high }, y) => (typeof high === 'number' ? [{ y, low: low!, high }] : []));
  const whiskers = (cut: boolean) =>
    Plot.ruleY(
      bounded.filter(({ high }) => high > end === cut),
      {
        y: 'y',
        x1: 'low',
        x2: ({ high }) => Math.min(high, end),
        stroke: INK,
        markerStart: 'tick',
        markerEnd: cut ? 'arrow' : 'tick',
      },
    );
  return barPlot(
    title,
    rows.map((row) => ({ ...row, value: row.share ?? 0, text: percent(row.share) })),
    { domain: [0, end], ticks: 4, tickFormat: (share: number) => `${+(100 * share).toPrecision(3)}%` },
    [whiskers(false), whiskers(true)],
  );
}

/** With `logTo`, on a logarithmic axis that ends there, so that two plots can share it. */
export function countPlot(title: string, rows: (Row & { value: number })[], logTo?: number): Panel {
  const end = Math.max(1, logTo ?? Math.max(...rows.map(({ value }) => value)));
  const powers = Array.from({ length: String(end).length }, (_, power) => 10 ** power);
  const axis: Plot.ScaleOptions = logTo
    ? { type: 'symlog', ticks: [0, ...powers.slice(1)] }
    : { ticks: Math.min(4, end) };
  const bars = rows.map((row) => ({ ...row, text: count(row.value) }));
  const short = new Intl.NumberFormat('en-US', { notation: 'compact' });
  return barPlot(title, bars, { ...axis, domain: [0, end], tickFormat: (value: number) => short.format(value) });
}

/** There is no browser here to measure text, so this errs on the wide side. */
const widthOf = (text: string): number =>
  [...text].reduce(
    (sum, char) => sum + (/[ijlrtf .,]/.test(char) ? 4.5 : /[^\x20-\u052f]|[mwMW]/.test(char) ? 12 : 7.8),
    0,
  );

function barPlot(
  title: string,
  bars: (Row & { value: number; text: string })[],
  x: Plot.ScaleOptions,
  marks: Plot.Markish[] = [],
): Panel {
  const { document } = parseHTML('<!doctype html><html></html>');
  const labels = bars.map(({ label }) => clip(printable(label), LONGEST_LABEL));
  const room = (texts: string[]) => 14 + Math.max(40, ...texts.map(widthOf));
  const [marginLeft, marginRight] = [room(labels), 4 + room(bars.map(({ text }) => text))];
  const y = bars.map((_, at) => at);
  const svg = Plot.plot({
    document,
    width: WIDTH,
    height: 56 + ROW_HEIGHT * bars.length,
    marginTop: 30,
    marginBottom: 26,
    marginLeft,
    marginRight,
    x: { ...x, label: null, grid: true, tickSize: 0, tickPadding: 6 },
    y: {
      type: 'band',
      domain: y,
      label: null,
      tickSize: 0,
      tickPadding: 8,
      tickFormat: (at) => labels[at],
      padding: 0.3,
    },
    marks: [
      Plot.barX(bars, { y, x: 'value', fill: ({ tone }: Row) => COLOURS[tone ?? 'study'] }),
      Plot.ruleX([0], { stroke: FAINT }),
      ...marks,
      Plot.text(bars, { y, text: 'text', frameAnchor: 'right', dx: marginRight - 2, fontWeight: 600 }),
      Plot.text([printable(title)], {
        frameAnchor: 'top-left',
        dx: -marginLeft,
        dy: -26,
        fontWeight: 600,
        fontSize: 13,
      }),
    ],
  });
  const attributes = { xmlns: 'http://www.w3.org/2000/svg', 'font-size': '12', color: INK };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  return { title, svg: svg.outerHTML };
}
