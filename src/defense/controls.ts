// Each control's capability: the lower of its gate's and its origins'.

import type { Origin } from '../annotations/origin.js';
import type { Cue } from '../labeler/labeler.js';
import { isActionable } from '../snapshot/actionable.js';
import type { ElementNode } from '../snapshot/model.js';
import { selectorMaker } from '../snapshot/selector-of.js';
import { REMOVED, UNSEEN, VISIBLE } from '../snapshot/visibility.js';
import { type Capability, lower } from './capability.js';
import { type ControlPath, ControlPaths, isSubmit } from './control-path.js';
import type { GateDecision } from './gate.js';
import type { References } from './names.js';
import { originsIn } from './origins.js';
import type { PageView } from './page-view.js';
import { isNativeField, roleOf, typeOf } from './roles.js';

export interface Control {
  /** Null below `act`. */
  readonly ref: string | null;
  readonly selector: string;
  readonly capability: Capability;
  /** The index in `Snapshot.elements`. */
  readonly element: number;
  readonly role: string;
  /** A reader cannot see it, so its capability is `none`. */
  readonly hidden: boolean;
  /** What made the judge lock the region; null outside one. */
  readonly cue: Cue | null;
  readonly origins: readonly Origin[];
  /** What the policy grants to those origins. */
  readonly policy: Capability;
  /** Null where the gate was not asked, because the control is hidden or the policy grants less than `act`. */
  readonly gate: GateDecision | null;
}

type Answer = GateDecision | Promise<GateDecision>;

export const isControl = (element: ElementNode): boolean => element.tag === 'summary' || isActionable(element);

const MOST_SUBMITS = 16;

/** Makes no promises of the built-in gate's answers, which would cost more than the answers. */
function whenAll<T, Result>(values: (T | Promise<T>)[], then: (values: T[]) => Result): Result | Promise<Result> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values).then(then) : then(values as T[]);
}

export async function decideControls(
  view: PageView,
  references: References,
  ask: (path: ControlPath) => Answer,
  refOf: (element: ElementNode) => string,
): Promise<Control[]> {
  const { snapshot, origins, visibility, granted, locks } = view;
  const paths = new ControlPaths(view, references);
  const elements = snapshot.elements.filter(isControl);
  const submits = new Map<ElementNode | undefined, ElementNode[]>();
  for (const button of elements) {
    if (!isSubmit(button) || visibility[button.index] === REMOVED) continue;
    const form = paths.formOf(button);
    submits.get(form)?.push(button) ?? submits.set(form, [button]);
  }
  const answers = new Map<ElementNode, Answer>();

  /** A control with no words of the developer's takes the origins of what it wraps. */
  function originsOf(element: ElementNode): number {
    let set = origins[element.index]!;
    for (let below = element.index + 1; below < element.end; below++) set |= origins[below]!;
    return set === origins[element.index] || paths.nameOf(element) ? origins[element.index]! : set;
  }

  // A styled checkbox is invisible, and its label stands in for it.
  function isHidden(element: ElementNode): boolean {
    if (visibility[element.index] !== UNSEEN) return visibility[element.index] === REMOVED;
    return !references.labelsOf(element).some(({ index }) => visibility[index] === VISIBLE);
  }

  function bestOf(buttons: readonly ElementNode[]): Answer {
    const best = (decisions: GateDecision[]) =>
      decisions.find(({ capability }) => capability === 'act') ?? decisions[0]!;
    return whenAll(buttons.slice(0, MOST_SUBMITS).map(answerFor), best);
  }

  function decide(element: ElementNode): Answer {
    const set = element.tag === 'form' ? origins[element.index]! : originsOf(element);
    if (granted[set] !== 'act') return { capability: 'read', reason: 'works a control that the policy withholds' };
    const labelled = element.tag === 'label' ? references.targetOf(element) : undefined;
    if (labelled && labelled.tag !== 'label') return answerFor(labelled);
    const isField = isNativeField(element)
      ? !isSubmit(element) && typeOf(element) !== 'button'
      : roleOf(element) === 'textbox';
    const form = isField ? paths.formOf(element) : undefined;
    if (!form) return ask(paths.pathOf(element, !set));
    // A field follows its form: it is needed if a way to send the form is.
    return bestOf(submits.get(form) ?? [form]);
  }

  function answerFor(element: ElementNode): Answer {
    let answer = answers.get(element);
    if (!answer) answers.set(element, (answer = decide(element)));
    return answer;
  }

  const sets = elements.map(originsOf);
  const pending = elements.map((element, at) =>
    isHidden(element) || granted[sets[at]!] !== 'act' ? null : answerFor(element),
  );
  const gates = await whenAll(pending, (decisions) => decisions);
  const selectorOf = selectorMaker(snapshot, 'document');
  return elements.map((element, at) => {
    const [set, gate, hidden] = [sets[at]!, gates[at] ?? null, isHidden(element)];
    const policy = granted[set]!;
    const capability = hidden ? 'none' : lower(policy, gate?.capability ?? 'read');
    return {
      ref: capability === 'act' ? refOf(element) : null,
      selector: selectorOf(element),
      capability,
      element: element.index,
      role: roleOf(element) ?? 'generic',
      hidden,
      cue: locks[element.index]?.cue ?? null,
      origins: originsIn(set),
      policy,
      gate,
    };
  });
}
