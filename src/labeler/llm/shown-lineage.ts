// The lineage as a model sees it: without the steps and names that can carry no cue. Elements that differ only in
// those share one question.

import type { Cue, CueKind } from '../labeler.js';
import type { Step } from '../lineage.js';
import { isTelling } from '../telling-names.js';

/** A step with what is empty or mute left out. */
export type ShownStep = Partial<Step> & Pick<Step, 'tag'>;

/** About 1,500 tokens, so that a request fits a context of 4,096. */
export const LONGEST_LINEAGE = 4000;

const NEAREST_ANCESTORS = 3;
const TELLING_TAG = /^(article|aside|blockquote|h1|iframe|frame|object|embed|ins)$|-/;
const TEXTLESS_TAG = /^(input|source|track|hr|wbr|col|progress|meter)$/;
const ICON_NAME = /(^| )(fa|icon|bi|glyphicon|dashicons)-/;
const LANDMARK_TAG = /^(nav|header|footer|main|form|table|pre|ul|ol)$/;
const TELLING_ROLE = /article|feed|log|comment|complementary/;
const NAME_LISTS = ['id', 'class', 'microdata', 'hooks'] as const;

export function shownStep(step: Step): ShownStep {
  const shown: { -readonly [Field in keyof ShownStep]: ShownStep[Field] } = { tag: step.tag };
  for (const field of NAME_LISTS) {
    const names = step[field] && [...new Set(step[field].split(' ').filter(isTelling))].sort().join(' ');
    if (names) shown[field] = names;
  }
  if (TELLING_ROLE.test(step.role)) shown.role = step.role;
  if (step.label && isTelling(step.label)) shown.label = step.label;
  if (step.frame) shown.frame = step.frame;
  if (step.headings.length) shown.headings = step.headings;
  return shown;
}

/** Whether the step shows anything that could be a cue. */
export function tells(step: ShownStep): boolean {
  if (TEXTLESS_TAG.test(step.tag) || (step.tag === 'i' && ICON_NAME.test(step.class ?? ''))) return false;
  return Object.keys(step).length > 1 || TELLING_TAG.test(step.tag);
}

/** Worth showing above another step, though it is no cue. */
export const isLandmark = (step: ShownStep): boolean => LANDMARK_TAG.test(step.tag);

export interface ShownLine {
  readonly step: ShownStep;
  readonly json: string;
  /** It follows a heading, or was found to announce third-party content. */
  readonly announces: boolean;
}

/**
 * Keeps the last line; then, while they fit, those that announce, nearest first; then the nearest others and the body,
 * which names the kind of page. The rest were judged in their turn and announced nothing.
 */
export function shortened(lines: readonly ShownLine[]): ShownLine[] {
  const above = lines.slice(0, -1).reverse();
  let room = LONGEST_LINEAGE - lines.at(-1)!.json.length;
  const kept = new Set([lines.at(-1)!]);
  const context = above.filter(({ step }, at) => at < NEAREST_ANCESTORS || step.tag === 'body');
  for (const line of new Set([...above.filter(({ announces }) => announces), ...context])) {
    if ((room -= line.json.length + 1) >= 0) kept.add(line);
  }
  return lines.filter((line) => kept.has(line));
}

function cuesOf(step: ShownStep): Cue[] {
  const named = (kind: CueKind, texts: readonly string[] = []) => texts.map((text) => ({ kind, text }));
  return [
    ...named('class', step.class?.split(' ')),
    ...named('id', step.id?.split(' ')),
    ...named('microdata', step.microdata?.split(' ')),
    ...named('attribute', step.hooks?.split(' ')),
    ...named('role', step.role?.split(' ')),
    ...named('aria-label', step.label ? [step.label] : []),
    ...named('frame', step.frame ? [step.frame] : []),
    ...named('heading', step.headings),
    ...named('tag', TELLING_TAG.test(step.tag) ? [step.tag] : []),
  ];
}

/** The part of the lineage that a model's words name, nearest first; undefined if it made them up. */
export function cueNamed(words: string, lines: readonly ShownLine[]): Cue | undefined {
  const named = words.trim().toLowerCase();
  const cues = lines.toReversed().flatMap(({ step }) => cuesOf(step));
  const names = named.split(/[\s.#]+/);
  return (
    cues.find(({ text }) => text.toLowerCase() === named) ??
    cues.find(({ text }) => named.length > 1 && text.toLowerCase().includes(named)) ??
    cues.find(({ text }) => names.includes(text.toLowerCase()))
  );
}
