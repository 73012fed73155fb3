import { count, counted, interval, percent, table } from '../base/format.js';
import { printable } from '../base/text.js';
import type { Corrected } from './corrected.js';
import { DENOMINATORS, FIGURES, READINGS, type Statistics } from './statistics.js';

/** Corrected figures beside the labeler's own, for a terminal. */
export function correctedText(corrected: Corrected, stats: Statistics): string {
  const { annotated_pages, labelled_by, weighted, left_out, readings } = corrected;
  const headline = FIGURES.map((name) => {
    const figure = corrected[name];
    const of = `${count(figure.of)} ${DENOMINATORS[name]}`;
    return [name, count(figure.count), of, percent(figure.share), interval(figure), percent(stats[name].share)];
  });
  const others = READINGS.map((reading) => [
    reading,
    ...FIGURES.map((name) => `${percent(readings[reading][name].share)} (${interval(readings[reading][name])})`),
  ]);
  const unused = Object.entries(left_out).map(([reason, number]) => `${count(number)} ${reason}`);
  return [
    printable(
      `Corrected for labeler error by ${counted(annotated_pages, 'page')} annotated by ${labelled_by.join(', ')}.`,
    ),
    ...(weighted ? [] : ['They have no weights, so this holds only if they are a simple random sample of the study.']),
    ...(unused.length ? [`Annotations not used: ${unused.join(', ')}.`] : []),
    '',
    table(['figure', 'count', 'of', 'corrected', '95% interval', 'uncorrected'], headline),
    '',
    table(['reading', ...FIGURES], others),
  ].join('\n');
}
