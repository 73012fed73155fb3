// How the lines that describe one page add up.

import { groupBy } from '../base/group.js';
import { type Annotation, annotatorKey } from './format.js';

/** What its annotator said before any settling. Agreement is between these. */
export const isOwnWork = ({ settles, chosen }: Annotation): boolean => !settles || chosen === true;

/** Gives each annotator's name the spelling that it first has. */
export function spelledAlike(lines: readonly Annotation[]): Annotation[] {
  const first = new Map(lines.toReversed().map(({ labelled_by }) => [annotatorKey(labelled_by), labelled_by]));
  return lines.map((line) => ({ ...line, labelled_by: first.get(annotatorKey(line.labelled_by))! }));
}

/** A later line replaces the earlier ones if it is exhaustive, and adds to them if not. */
function joined(lines: readonly Annotation[]): Annotation {
  const replacing = lines.findLastIndex(({ exhaustive, adds }) => exhaustive && !adds);
  const standing = lines.filter(({ adds }, at) => adds || at >= replacing);
  return {
    ...Object.assign({}, ...standing.toReversed()),
    exhaustive: standing.some(({ exhaustive }) => exhaustive),
    settles: standing.some(({ settles }) => settles),
    marks: standing.flatMap(({ marks }) => marks),
    neutral: standing.flatMap(({ neutral }) => neutral),
    controls: standing.flatMap(({ controls = [] }) => controls),
  };
}

function joinedBy(lines: readonly Annotation[], subjectOf: (line: Annotation) => unknown): Annotation[] {
  const groups = groupBy(lines, (line) => JSON.stringify([line.labelled_by, isOwnWork(line), subjectOf(line)]));
  return [...groups.values()].map(joined);
}

/** One for each annotator and task. */
export const byTask = (ofOnePage: readonly Annotation[]): Annotation[] => joinedBy(ofOnePage, ({ task }) => task);

/** One for each annotator: who wrote a text does not depend on the task. A line with controls alone says nothing of it. */
export const opinionsOf = (ofOnePage: readonly Annotation[]): Annotation[] =>
  joinedBy(
    ofOnePage.filter(({ exhaustive, marks, neutral, task }) => exhaustive || marks.length || neutral.length || !task),
    () => null,
  );
