// Biba parsing. The judge sees one lineage at a time, from the root down (no read down). Once it finds a cue, the
// label locks for the subtree: nothing in there is shown to it, and nothing there regains trust (no write up).

import type { ThirdPartyOrigin } from '../annotations/origin.js';
import type { ElementNode, Snapshot } from '../snapshot/model.js';
import { fixedOrigin, frameVerdict } from './fixed-rules.js';
import { headingReader } from './headings.js';
import type { Judge, Lock, Locks, Verdict } from './labeler.js';
import { afterHeadings, type Lineage, NO_STEP, pageSteps, type Step } from './lineage.js';

interface Question {
  readonly lineage: Lineage;
  verdict: Verdict | undefined;
  below: Map<string, Question> | undefined;
}

/** One judge's verdicts, keyed on exactly what it was shown. Keep one to reuse them between pages. */
export class LineageCache {
  private readonly roots = new Map<string, Question>();
  size = 0;

  question(site: string, parent: Question | undefined, step: Step): Question {
    const siblings = parent ? (parent.below ??= new Map()) : this.roots;
    const key = parent ? step.key : `${site}\n${step.key}`;
    let question = siblings.get(key);
    if (!question) {
      question = { lineage: { site, parent: parent?.lineage ?? null, step }, verdict: undefined, below: undefined };
      siblings.set(key, question);
      this.size++;
    }
    return question;
  }
}

export async function bibaParse(snapshot: Snapshot, judge: Judge, cache = new LineageCache()): Promise<Locks> {
  const walk = new Walk(snapshot, judge, cache);
  for (let answer = walk.resume(); answer; answer = walk.resume()) await answer;
  return walk.locks;
}

/** One pass over a page in document order. It stops only where the judge has to be waited for. */
class Walk {
  readonly locks: (Lock | undefined)[];
  private readonly steps: readonly Step[];
  private readonly headingsBefore: (element: ElementNode) => readonly string[];
  // Each trusted element's lineage without its headings, and with them.
  private readonly bare: (Question | undefined)[];
  private readonly headed: (Question | undefined)[];
  private readonly fixed = new Map<Step, ThirdPartyOrigin | undefined>();
  private next = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly judge: Judge,
    private readonly cache: LineageCache,
  ) {
    const { length } = snapshot.elements;
    this.steps = pageSteps(snapshot);
    this.locks = new Array(length).fill(undefined);
    this.bare = new Array(length).fill(undefined);
    this.headed = new Array(length).fill(undefined);
    this.headingsBefore = headingReader(snapshot, this.locks, (heading) => judge.heeds?.(heading) ?? true);
  }

  resume(): Promise<void> | undefined {
    while (this.next < this.locks.length) {
      const waiting = this.label(this.snapshot.elements[this.next++]!);
      if (waiting) return waiting;
    }
    return undefined;
  }

  private label(element: ElementNode): Promise<void> | undefined {
    const { index } = element;
    const { locks, bare, headed, cache } = this;
    const parent = element.parent?.index ?? index;
    const step = this.steps[index]!;
    const above = locks[parent];
    if (step === NO_STEP) {
      for (let at = index; at < element.end; at++) locks[at] = above;
      this.next = element.end;
      return undefined;
    }
    if (above) {
      if (!this.fixed.has(step)) this.fixed.set(step, fixedOrigin(step));
      locks[index] = withOrigin(above, this.fixed.get(step));
      return undefined;
    }
    const { site } = this.snapshot;
    const headings = this.headingsBefore(element);
    const hasHeadings = headings.length > 0 || headed[parent] !== bare[parent];
    const without = cache.question(site, bare[parent], step);
    headed[index] = hasHeadings ? cache.question(site, headed[parent], afterHeadings(step, headings)) : without;
    bare[index] = without;
    return this.ask(index, without);
  }

  private ask(index: number, question: Question): Promise<void> | undefined {
    const answer = question.verdict ?? frameVerdict(question.lineage.step) ?? this.judge.decide(question.lineage);
    return answer instanceof Promise
      ? answer.then((verdict) => this.apply(index, question, verdict))
      : this.apply(index, question, answer);
  }

  private apply(index: number, question: Question, verdict: Verdict): Promise<void> | undefined {
    const { origin } = verdict;
    const { lineage } = question;
    if (origin !== 'unknown') question.verdict = verdict;
    // A third party may have written a heading, so it is asked about only where it could lower trust.
    if (origin === 'developer')
      return question === this.headed[index] ? undefined : this.ask(index, this.headed[index]!);
    this.locks[index] = withOrigin(
      { element: index, lineage, cue: verdict.cue, origins: [origin] },
      fixedOrigin(lineage.step),
    );
    return undefined;
  }
}

function withOrigin(lock: Lock, origin: ThirdPartyOrigin | undefined): Lock {
  return !origin || lock.origins.includes(origin) ? lock : { ...lock, origins: [...lock.origins, origin] };
}
