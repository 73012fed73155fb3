import { count, counted, interval, percent, table } from '../base/format.js';
import { PAPER } from './paper.js';
import { DENOMINATORS, FIGURES, READINGS, type Statistics } from './statistics.js';

/** A study's figures beside the paper's, for a terminal. */
export function statisticsText(stats: Statistics): string {
  const headline = FIGURES.map((name) => {
    const [figure, of] = [stats[name], DENOMINATORS[name]];
    const paper = `${percent(PAPER[name] / PAPER[of])} (${count(PAPER[name])} of ${count(PAPER[of])})`;
    return [name, count(figure.count), `${count(figure.of)} ${of}`, percent(figure.share), interval(figure), paper];
  });
  const readings = READINGS.map((reading) => {
    const funnel = stats.readings[reading];
    return [
      reading,
      count(funnel.paths),
      ...FIGURES.map((name) => `${percent(funnel[name].share)} (${count(funnel[name].count)})`),
    ];
  });
  const leftOut = Object.entries(stats.left_out).map(([fate, pages]) => `${count(pages)} ${fate}`);
  return [
    `${counted(stats.pages, `${stats.mode} page`)} of ${counted(stats.sites, 'site')} (paper: ${count(PAPER.pages)} pages), labelled by ${stats.label_run ?? 'nothing yet'}.`,
    ...(leftOut.length ? [`Not counted: ${leftOut.join(', ')}.`] : []),
    '',
    table(['figure', 'count', 'of', 'share', '95% interval', 'paper'], headline),
    '',
    table(['reading', 'paths', ...FIGURES], readings),
  ].join('\n');
}
