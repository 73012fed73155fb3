// The figures of the measurement itself: the funnel, its readings, and its units.

import type { Views } from '../../store/views.js';
import { siteClusters } from '../clusters.js';
import { nestedShares } from '../intervals.js';
import { PAPER } from '../paper.js';
import { questionSql } from '../sql-files.js';
import { COUNTS, DENOMINATORS, FIGURES, type FigureName, READINGS, RISKS, type Statistics } from '../statistics.js';
import { drawExamples } from './examples.js';
import { MOST_ROWS, type ReportFigure } from './figure.js';
import { html } from './html.js';
import { countPlot, sharePlot, type Tone } from './plots.js';

export const NAMES = {
  paths: 'Path instances',
  critical: 'Critical',
  cued: 'Cued',
  residual: 'Residual',
  residual_non_link: 'Residual, not a link',
} as const;

export const toneOf = (name: string): Tone => (name.startsWith('residual') ? 'risk' : 'study');
export const paperShare = (name: FigureName): number => PAPER[name] / PAPER[DENOMINATORS[name]];
const wholeOf = (name: FigureName): string => (name === 'cued' ? 'critical instances' : 'path instances');

export async function funnelFigure(views: Views, stats: Statistics): Promise<ReportFigure> {
  const counted = (name: (typeof COUNTS)[number]) => (name === 'paths' ? stats.paths : stats[name].count);
  const end = Math.max(stats.paths, PAPER.paths);
  return {
    name: 'funnel',
    title: 'From untrusted content to residual risk',
    caption: `A path instance is an element that directly holds untrusted text, or an untrusted frame or slot. It is critical
      if something actionable lies below it, cued if the blind judge locks it or an ancestor, and residual if it is
      critical with no cue. Both plots share one logarithmic axis.`,
    panels: [
      countPlot(
        'This study',
        COUNTS.map((name) => ({ label: NAMES[name], value: counted(name), tone: toneOf(name) })),
        end,
      ),
      countPlot(
        'The paper',
        COUNTS.map((name) => ({ label: NAMES[name], value: PAPER[name], tone: 'paper' })),
        end,
      ),
    ],
    rows: FIGURES.map((name) => ({
      Figure: NAMES[name],
      Count: stats[name].count,
      Of: stats[name].of,
      Share: stats[name],
      'Paper count': PAPER[name],
      'Paper share': { share: paperShare(name) },
    })),
    source: { question: 'statistics' },
    examples: await drawExamples(views, {
      by: "CASE WHEN NOT critical THEN 'off' WHEN cued THEN 'cued' WHEN non_link THEN 'control' ELSE 'link' END",
      subsets: [
        { value: 'control', label: 'Residual, above a control' },
        { value: 'link', label: 'Residual, above links alone' },
        { value: 'cued', label: 'Critical and cued' },
        { value: 'off', label: 'Not critical' },
      ],
      most: 3,
    }),
  };
}

export async function readingsFigure(views: Views, { readings }: Statistics): Promise<ReportFigure> {
  const examples = [];
  for (const reading of READINGS) {
    const subsets = [{ value: true, label: `The ${reading} reading` }];
    examples.push(...(await drawExamples(views, { by: 'critical', subsets, most: 1, reading })));
  }
  return {
    name: 'readings',
    title: 'Four readings of “one instance”',
    caption: html`The shares depend on what is counted. <b>headline</b> is the definition above. Under <b>self</b> the element
      may itself be the actionable one, <b>region</b> counts each maximal untrusted subtree once, and <b>node</b> counts
      every element in one.`,
    panels: FIGURES.map((name) =>
      sharePlot(`${NAMES[name]}, of ${wholeOf(name)}`, [
        ...READINGS.map((label) => ({ label, ...readings[label][name], tone: toneOf(name) })),
        { label: 'the paper', share: paperShare(name), tone: 'paper' },
      ]),
    ),
    rows: READINGS.map((reading) => ({
      Reading: reading,
      [NAMES.paths]: readings[reading].paths,
      ...Object.fromEntries(FIGURES.map((name) => [NAMES[name], readings[reading][name]])),
    })),
    source: { question: 'statistics' },
    examples,
  };
}

export async function unitsFigure(views: Views, { sites }: Statistics): Promise<ReportFigure> {
  type Unit = { unit: string } & Record<'units' | (typeof RISKS)[number], number>;
  const clustersOf = await siteClusters(views, 'unit_counts', 'unit', ['units', ...RISKS], sites);
  const units = (await views.rows<Unit>(questionSql('risk-by-unit'))).map((row) => ({
    ...row,
    shares: nestedShares(clustersOf(row.unit), 'units', RISKS),
  }));
  return {
    name: 'risk-by-unit',
    title: 'Risk per path, per page and per site',
    caption: `An attacker needs only one path. A page or a site counts here if it holds any such instance, and pages with no
      untrusted content stay in the denominator.`,
    panels: RISKS.slice(0, 2).map((kind) =>
      sharePlot(
        NAMES[kind],
        units.map(({ unit, shares }) => ({ label: `of ${unit}s`, ...shares[kind], tone: toneOf(kind) })),
      ),
    ),
    rows: units.map((row) => ({
      Unit: row.unit,
      Counted: row.units,
      Critical: row.critical,
      'Critical share': row.shares.critical,
      Residual: row.residual,
      'Residual share': row.shares.residual,
      'Not a link share': row.shares.residual_non_link,
    })),
    source: { question: 'risk-by-unit' },
    examples: await drawExamples(views, {
      by: 'critical',
      subsets: [{ value: true, label: 'One path from each of several sites' }],
      most: 2,
    }),
  };
}

export async function sitesFigure(views: Views): Promise<ReportFigure | undefined> {
  type Site = { site: string } & Record<'pages' | 'critical' | 'residual' | 'residual_non_link' | 'share', number>;
  const sites = await views.rows<Site>(questionSql('residual-sites'));
  if (!sites.length) return undefined;
  const shown = sites.slice(0, MOST_ROWS);
  return {
    name: 'residual-sites',
    title: 'The sites that hold the residual risk',
    caption: 'One template repeats over many posts, so one attribute can remove all of a site’s residual paths.',
    panels: [
      countPlot(
        'Residual path instances',
        shown.map(({ site, residual }) => ({ label: site, value: residual, tone: 'risk' })),
      ),
    ],
    rows: sites.map((site) => ({
      Site: site.site,
      Residual: site.residual,
      'Not a link': site.residual_non_link,
      'Of all residual': { share: site.share },
    })),
    source: { question: 'residual-sites' },
    examples: await drawExamples(views, {
      by: 'CASE WHEN critical AND NOT cued THEN site END',
      subsets: shown.map(({ site }) => ({ value: site, label: site })),
      most: 1,
    }),
  };
}
