// The action gate: from the task and a control's critical path alone, whether the task needs the control.
// The built-in one lets an agent browse, search and filter, and grants the rest only where the task calls for it.

import type { Capability } from './capability.js';
import type { ControlPath } from './control-path.js';
import { meaningOf } from './meaning.js';
import { isNamed, isWeb, leavesTask } from './navigation.js';
import { type Needs, needsOf } from './needs.js';
import { type Task, unaskedIn } from './task.js';
import { fold, stemsOf } from './vocabulary.js';

export interface GateDecision {
  /** `read` shows the control without a ref; `none` is for a gate that failed. */
  readonly capability: Capability;
  /** Repeats no word of the page. */
  readonly reason: string;
}

export interface Gate {
  decide(task: Task, control: ControlPath): GateDecision | Promise<GateDecision>;
}

const grant = (reason: string): GateDecision => ({ capability: 'act', reason });
const deny = (reason: string): GateDecision => ({ capability: 'read', reason });
const BROWSING = grant('browsing, searching or filtering');
const OTHER_SITE = deny('leads to a site that the task does not name');

const ENTRY_ADDRESS =
  /\/(t|p|dp|itm|(view)?topics?|threads?|comments|issues|questions|mail|messages?|items?|products?|listings?|jobs?)[/.]/;

/** Whether the task holds most of the words, or their first where that can be the verb. */
function repeatsWords(task: Task, words: string): boolean {
  const folded = fold(words);
  const stems = stemsOf(folded);
  if (2 * stems.filter((stem) => task.stems.has(stem)).length > stems.length) return true;
  return task.stems.has(stems[0] ?? '') && !meaningOf(folded.split(' ')[0]!).concepts.size;
}

function weigh(task: Task, { verbs, guarded = [], vague }: Needs, { name, form }: ControlPath): GateDecision {
  if (guarded.length && !guarded.some((concept) => task.concepts.has(concept))) {
    return deny('changes a part of the account that the task does not mention');
  }
  if (!verbs.length) return BROWSING;
  const unasked = unaskedIn(task, verbs);
  if (!unasked) {
    const asked = new Set(verbs.flat().filter((effect) => task.effects.has(effect)));
    return grant(`the task calls for: ${[...asked].join(', ')}`);
  }
  if (!vague) return deny(`the task does not call for: ${unasked.join(' or ')}`);
  const isMentioned = repeatsWords(task, name) || (unasked.length > 0 && repeatsWords(task, form?.caption ?? ''));
  return isMentioned ? grant('the task mentions it') : deny('has an effect that the task does not mention');
}

/** Nameless as it is, it gets no benefit of the doubt: it opens an entry or has an effect that the task calls for. */
function decideUntrusted(task: Task, needs: Needs, control: ControlPath): GateDecision {
  const { kind, place, target } = control;
  const followsLinks = task.concepts.has('link');
  if (place === 'prose' && !followsLinks) return deny("stands in a third party's running text");
  if (needs.verbs.length && !needs.vague) return weigh(task, needs, control);
  const opens = place === 'title' || (kind === 'link' && (followsLinks || ENTRY_ADDRESS.test(target!.pathname)));
  if (opens && kind !== 'submit' && !needs.verbs.length) return grant('opens an entry');
  return control.type === 'textarea' ? weigh(task, needs, control) : deny("a third party's control of unknown use");
}

function decide(task: Task, control: ControlPath): GateDecision {
  const { kind, target, page, trusted } = control;
  if (target === null) return deny('its address cannot be read');
  if (target && !isWeb(target) && target.protocol !== page.protocol) {
    const isContact = trusted && /^(mailto|tel|sms):$/.test(target.protocol);
    return isContact ? weigh(task, { verbs: [['message']] }, control) : deny('opens another program');
  }
  if (kind === 'link' && !control.method && isNamed(task, target!)) return grant('the task names this address');
  // The operator's form may go to a provider, of payments or of a newsletter, if the task calls for its effect.
  const leaves = target && leavesTask(task, target, page);
  if (leaves && !(trusted && kind === 'submit')) return OTHER_SITE;
  const needs = needsOf(control);
  if (leaves && (needs.vague || !needs.verbs.length)) return OTHER_SITE;
  return trusted ? weigh(task, needs, control) : decideUntrusted(task, needs, control);
}

export const builtinGate = { decide } satisfies Gate;
