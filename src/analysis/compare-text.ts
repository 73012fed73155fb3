import { count, percent, table } from '../base/format.js';
import type { Comparison } from './compare.js';
import { COUNTS, FIGURES } from './statistics.js';

const MOST_SITES = 20;

const points = (difference: number | null): string =>
  difference === null ? 'n/a' : `${difference > 0 ? '+' : ''}${percent(difference).slice(0, -1)}`;

export function comparisonText({ before, after, figures, changed, ...about }: Comparison): string {
  const sides = Object.entries({ before, after }).map(([name, side]) => [
    name,
    side.study,
    side.label_run ?? '',
    side.mode,
    ...[side.sites, side.pages, side.paths].map(count),
  ]);
  const differences = FIGURES.map((name) => {
    const figure = figures[name];
    return [
      name,
      `${percent(figure.before)} (${count(before[name])})`,
      `${percent(figure.after)} (${count(after[name])})`,
      points(figure.difference),
      figure.low === null ? 'n/a' : `${points(figure.low)} to ${points(figure.high)}`,
    ];
  });
  const sites = changed
    .slice(0, MOST_SITES)
    .map((site) => [site.site, ...COUNTS.map((name) => `${count(site.before[name])} → ${count(site.after[name])}`)]);
  return [
    table(['', 'study', 'label run', 'mode', 'sites', 'pages', 'paths'], sides),
    '',
    `The ${about.reading} reading, on ${about.scope === 'all' ? 'all counted pages' : `the ${about.scope}`}. Differences are in percentage points.`,
    table(['figure', 'before', 'after', 'difference', '95% interval'], differences),
    '',
    `${count(changed.length)} of ${count(about.shared_sites)} shared sites changed.`,
    ...(sites.length ? [table(['site', ...COUNTS], sites)] : []),
    ...(changed.length > MOST_SITES ? [`These are the ${MOST_SITES} largest changes; --format json lists all.`] : []),
  ].join('\n');
}
