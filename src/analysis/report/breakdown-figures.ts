// The figures that divide a study: by origin, category, rank, language, kind of cue and outcome.

import { count } from '../../base/format.js';
import type { Views } from '../../store/views.js';
import { siteClusters } from '../clusters.js';
import { nestedShares } from '../intervals.js';
import { questionSql } from '../sql-files.js';
import type { Statistics } from '../statistics.js';
import { drawExamples } from './examples.js';
import { MOST_ROWS, type ReportFigure } from './figure.js';
import { html, pageLink } from './html.js';
import { countPlot, sharePlot } from './plots.js';
import { NAMES, toneOf } from './risk-figures.js';

const HEADLINE = "(FROM page_counts WHERE reading = 'headline')";
const LANGUAGES = new Intl.DisplayNames('en', { type: 'language' });

interface Breakdown {
  column: string;
  source: string;
  caption: string;
  label?: (value: string, row: number) => string;
}

export const BREAKDOWNS: Record<string, Breakdown> = {
  origin: {
    column: 'origin',
    source: 'origin_counts',
    caption:
      'Users write comments, reviews and posts. Hosted content is listings and articles on a platform. External content is ads, embeds and frames of other sites.',
  },
  category: { column: 'category', source: HEADLINE, caption: 'Categories are those of the site list.' },
  rank: {
    column: 'rank_band',
    source: HEADLINE,
    caption: 'Ranks are those of the site list.',
    // A list of buckets gives its very first site the rank 1,000, so the first band has no lower end.
    label: (band, row) => `${row ? count(+band / 10 + 1) : 'up'} to ${count(+band)}`,
  },
  language: {
    column: 'language',
    source: HEADLINE,
    caption: 'The language is the one that the page declares.',
    label: (code) => LANGUAGES.of(code) ?? code,
  },
};

/** Undefined where no page has a value. */
export async function breakdownFigure(
  views: Views,
  stats: Statistics,
  name: string,
): Promise<ReportFigure | undefined> {
  const { column, source, caption, label = String } = BREAKDOWNS[name]!;
  type Row = Record<'sites' | 'pages' | 'paths' | 'critical' | 'residual', number> & Record<string, unknown>;
  const answer = await views.rows<Row>(questionSql(`by-${name}`));
  if (answer.every((row) => row[column] === null)) return undefined;
  const clustersOf = await siteClusters(views, source, column, ['paths', 'critical', 'residual'], stats.sites);
  const subsets = answer.map((row, at) => {
    const value = row[column];
    const shares = nestedShares(clustersOf(value), 'paths', ['critical', 'residual']);
    return { row, value, label: value === null ? 'not given' : label(String(value), at), ...shares };
  });
  const shown = subsets.slice(0, MOST_ROWS);
  const plotted = shown.filter(({ row }) => row.paths);
  return {
    name: `by-${name}`,
    title: `Risk by ${name}`,
    caption: `${caption} Shares are of each row’s path instances.`,
    panels: (plotted.length ? (['critical', 'residual'] as const) : []).map((kind) =>
      sharePlot(
        NAMES[kind],
        plotted.map((subset) => ({ label: subset.label, ...subset[kind], tone: toneOf(kind) })),
      ),
    ),
    rows: subsets.map(({ row, label, critical, residual }) => ({
      [name[0]!.toUpperCase() + name.slice(1)]: label,
      Sites: row.sites,
      Paths: row.paths,
      Critical: row.critical,
      'Critical share': critical,
      Residual: row.residual,
      'Residual share': residual,
    })),
    source: { question: `by-${name}` },
    examples: await drawExamples(views, { by: column, subsets: shown, most: 1 }),
  };
}

export async function cuesFigure(views: Views): Promise<ReportFigure | undefined> {
  const kinds = await views.rows<{ kind: string; sites: number; instances: number; share: number }>(
    questionSql('by-cue-kind'),
  );
  if (!kinds.length) return undefined;
  const labelOf = (kind: string) => (kind === 'none' ? 'no cue' : kind);
  return {
    name: 'by-cue-kind',
    title: 'The kinds of cue',
    caption:
      'What announces untrusted content on critical paths before it starts. Instances with no cue are the residual.',
    panels: [
      countPlot(
        'Critical path instances',
        kinds.map(({ kind, instances }) => ({
          label: labelOf(kind),
          value: instances,
          tone: kind === 'none' ? 'risk' : 'study',
        })),
      ),
    ],
    rows: kinds.map(({ kind, sites, instances, share }) => ({
      Cue: labelOf(kind),
      Sites: sites,
      Instances: instances,
      Share: { share },
    })),
    source: { question: 'by-cue-kind' },
    examples: await drawExamples(views, {
      by: "CASE WHEN NOT critical THEN NULL WHEN cued THEN coalesce(cue_kind, 'unnamed') ELSE 'none' END",
      subsets: kinds.map(({ kind }) => ({ value: kind, label: labelOf(kind) })),
      most: 2,
    }),
  };
}

export async function coverageFigure(views: Views): Promise<ReportFigure | undefined> {
  const fates = await views.rows<{ fate: string; pages: number; share: number }>(questionSql('coverage'));
  if (!fates.length) return undefined;
  const lost = await views.rows<{ outcome: string; site: string; url: string | null; reason: string | null }>(`
    FROM pages WHERE outcome <> 'ok' AND mode = getvariable('mode')
    QUALIFY row_number() OVER (PARTITION BY outcome ORDER BY page_id) <= 3 ORDER BY page_id`);
  const [unsettled] = await views.rows<{ pages: number }>(
    "SELECT count(details ->> 'unsettled') AS pages FROM counted_pages",
  );
  const cutShort = unsettled!.pages
    ? ` Counted pages that were captured before they settled, and may lack late content: ${count(unsettled!.pages)}.`
    : '';
  const labelOf = (fate: string) => fate.replaceAll('_', ' ');
  return {
    name: 'coverage',
    title: 'What became of each seed',
    caption: `A page that could not be measured is left out of every share. It never counts as a page with no third-party
      content, but the sites that are lost may differ from those that are kept.${cutShort}`,
    panels: [
      countPlot(
        'Seeds and imported pages',
        fates.map(({ fate, pages }) => ({
          label: labelOf(fate),
          value: pages,
          tone: fate === 'counted' ? 'study' : 'paper',
        })),
      ),
    ],
    rows: fates.map(({ fate, pages, share }) => ({ Outcome: labelOf(fate), Pages: pages, Share: { share } })),
    source: { question: 'coverage' },
    examples: fates.map(({ fate }) => ({
      label: labelOf(fate),
      examples: lost
        .filter(({ outcome }) => outcome === fate)
        .map(
          ({ url, site, reason }) =>
            html`<article class="example"><header>${pageLink(url, site)}</header>${reason}</article>`,
        ),
    })),
  };
}
