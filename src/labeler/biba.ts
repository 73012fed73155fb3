// Biba parsing. The judge sees one lineage at a time, from the root down (no read down). Once it finds a cue, the
// label locks for the subtree: nothing in there is shown to it, and nothing there regains trust (no write up).

import type { ThirdPartyOrigin } from '../annotations/origin.js';
import type { Snapshot } from '../snapshot/model.js';
import { fixedOrigin, frameVerdict } from './fixed-rules.js';
import { headingReader } from './headings.js';
import type { Judge, Lock, Locks, Verdict } from './labeler.js';
import { afterHeadings, type Lineage, pageSteps, type Step } from './lineage.js';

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

// Nothing in these reaches a reader as a region of its own, so what is below them shares their label.
const OPAQUE = new Set(['head', 'script', 'style', 'noscript', 'template', 'link', 'meta', 'br', 'svg', 'select']);

export async function bibaParse(snapshot: Snapshot, judge: Judge, cache = new LineageCache()): Promise<Locks> {
  const { elements, site } = snapshot;
  const steps = pageSteps(snapshot);
  const locks = new Array<Lock | undefined>(elements.length).fill(undefined);
  const headingsBefore = headingReader(snapshot, locks, (heading) => judge.heeds?.(heading) ?? true);
  // Each trusted element's lineage without its headings, and with them.
  const bare = new Array<Question | undefined>(elements.length).fill(undefined);
  const headed = bare.slice();

  for (let index = 0; index < elements.length; index++) {
    const element = elements[index]!;
    const above = element.parent ? locks[element.parent.index] : undefined;
    if (OPAQUE.has(element.tag)) {
      locks.fill(above, index, element.end);
      index = element.end - 1;
      continue;
    }
    const step = steps[index]!;
    if (above) {
      locks[index] = withOrigin(above, fixedOrigin(step));
      continue;
    }

    const parent = element.parent?.index ?? index;
    const headings = headingsBefore(element);
    const hasHeadings = headings.length > 0 || headed[parent] !== bare[parent];
    const without = cache.question(site, bare[parent], step);
    const withHeadings = hasHeadings ? cache.question(site, headed[parent], afterHeadings(step, headings)) : without;
    bare[index] = without;
    headed[index] = withHeadings;
    // A third party may have written a heading, so it is asked about only where it could lower trust.
    for (let asked = 0; asked <= +hasHeadings; asked++) {
      const question = asked ? withHeadings : without;
      const answer = question.verdict ?? frameVerdict(step) ?? judge.decide(question.lineage);
      const verdict = answer instanceof Promise ? await answer : answer;
      const { origin, cue } = verdict;
      if (origin !== 'unknown') question.verdict = verdict;
      if (origin === 'developer') continue;
      locks[index] = withOrigin(
        { element: index, lineage: question.lineage, cue, origins: [origin] },
        fixedOrigin(step),
      );
      break;
    }
  }
  return locks;
}

function withOrigin(lock: Lock, origin: ThirdPartyOrigin | undefined): Lock {
  return !origin || lock.origins.includes(origin) ? lock : { ...lock, origins: [...lock.origins, origin] };
}
