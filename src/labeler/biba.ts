// Biba parsing. The judge sees one lineage at a time, from the root down (no read down). Once it finds a cue, the
// label locks for the subtree: nothing in there is shown to it, and nothing there regains trust (no write up).

import type { ElementNode, Snapshot } from '../snapshot/model.js';
import { fixedVerdict, frameVerdict } from './fixed-rules.js';
import { closedBy, headingLevel, type OpenHeading, openAfter } from './headings.js';
import type { Judge, Lock, Locks, Verdict } from './labeler.js';
import { type Lineage, type Step, stepKey, stepReader } from './lineage.js';

interface Question {
  readonly lineage: Lineage;
  verdict: Verdict | Promise<Verdict> | undefined;
  below: Map<string, Question> | undefined;
}

/** One judge's verdicts, keyed on exactly what it was shown. Keep one to reuse them between pages. */
export class LineageCache {
  private readonly roots = new Map<string, Question>();
  size = 0;

  question(site: string, parent: Question | undefined, step: Step): Question {
    const siblings = parent ? (parent.below ??= new Map()) : this.roots;
    const key = parent ? stepKey(step) : `${site}\n${stepKey(step)}`;
    let question = siblings.get(key);
    if (!question) {
      question = { lineage: { site, parent: parent?.lineage ?? null, step }, verdict: undefined, below: undefined };
      siblings.set(key, question);
      this.size++;
    }
    return question;
  }
}

/** A trusted element whose children are being judged. */
interface Trusted {
  readonly bare: Question;
  /** The same lineage with its headings; `bare` itself when it has none. */
  readonly headed: Question;
  lastChild: ElementNode | undefined;
  open: readonly OpenHeading[];
  heeded: readonly string[];
}

// Nothing in these reaches a reader as a region of its own, so what is below them shares their label.
const OPAQUE = new Set(['head', 'script', 'style', 'noscript', 'template', 'link', 'meta', 'br', 'svg', 'select']);
const MOST_HEADINGS = 3;

export async function bibaParse(snapshot: Snapshot, judge: Judge, cache = new LineageCache()): Promise<Locks> {
  const { elements, site } = snapshot;
  const stepOf = stepReader(snapshot);
  const locks = new Array<Lock | undefined>(elements.length).fill(undefined);
  const trusted = new Array<Trusted | undefined>(elements.length).fill(undefined);

  function headingsBefore(element: ElementNode, parent: Trusted): readonly string[] {
    const after = parent.lastChild ? openAfter(parent.lastChild, parent.open, locks) : parent.open;
    const open = after.length ? closedBy(headingLevel(element), after) : after;
    if (open !== parent.open) {
      const heeded = open.map(({ text }) => text).filter((text) => text && (judge.heeds?.(text) ?? true));
      parent.heeded = heeded.slice(0, MOST_HEADINGS);
    }
    parent.open = open;
    parent.lastChild = element;
    return parent.heeded;
  }

  for (let index = 0; index < elements.length; index++) {
    const element = elements[index]!;
    const above = element.parent ? locks[element.parent.index] : undefined;
    if (OPAQUE.has(element.tag)) {
      locks.fill(above, index, element.end);
      index = element.end - 1;
      continue;
    }
    const step = stepOf(element);
    if (above) {
      locks[index] = withOrigin(above, fixedVerdict(step));
      continue;
    }

    const parent = element.parent ? trusted[element.parent.index] : undefined;
    const headings = parent ? headingsBefore(element, parent) : step.headings;
    const bare = cache.question(site, parent?.bare, step);
    const hasHeadings = headings.length > 0 || parent?.headed !== parent?.bare;
    const headed = hasHeadings ? cache.question(site, parent?.headed, { ...step, headings }) : bare;
    // A third party may have written a heading, so it is asked about only where it could lower trust.
    for (const question of hasHeadings ? [bare, headed] : [bare]) {
      question.verdict ??= frameVerdict(step) ?? judge.decide(question.lineage);
      const { origin, cue } = question.verdict instanceof Promise ? await question.verdict : question.verdict;
      if (origin === 'developer') continue;
      if (origin === 'unknown') question.verdict = undefined;
      locks[index] = withOrigin(
        { element: index, lineage: question.lineage, cue, origins: [origin] },
        fixedVerdict(step),
      );
      break;
    }
    if (!locks[index]) trusted[index] = { bare, headed, lastChild: undefined, open: [], heeded: step.headings };
  }
  return locks;
}

function withOrigin(lock: Lock, verdict: Verdict | undefined): Lock {
  if (!verdict || verdict.origin === 'developer' || lock.origins.includes(verdict.origin)) return lock;
  return { ...lock, origins: [...lock.origins, verdict.origin] };
}
