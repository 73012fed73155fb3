// The action gate: from the task and a control's critical path alone, whether the task needs the control.
// The built-in one lets an agent browse, search and filter, and grants the rest only where the task calls for it.

import { isWeb } from '../base/url.js';
import type { Capability } from './capability.js';
import type { ControlPath } from './control-path.js';
import { isSpecific } from './effects.js';
import { isAbout } from './likeness.js';
import { ownStems } from './meaning.js';
import { isNamed, leavesTask } from './navigation.js';
import { type Needs, needsOf, SETTINGS } from './needs.js';
import { type Task, unaskedIn } from './task.js';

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

const isKnown = ({ verbs }: Needs) =>
  verbs.length > 0 && verbs.every((effects) => effects.length && isSpecific(effects));

function weigh(task: Task, needs: Needs, control: ControlPath): GateDecision {
  const { verbs, guarded = [], subject, objects = [] } = needs;
  if (guarded.length && !guarded.some((concept) => task.concepts.has(concept))) {
    return deny('makes a change that the task does not mention');
  }
  if (!verbs.length) return BROWSING;
  const unasked = unaskedIn(task, verbs);
  const asked = [...new Set(verbs.flat())].filter((effect) => task.effects.has(effect));
  // A task that changes the language has no use for a settings form about something else.
  const settings = SETTINGS.filter((concept) => task.concepts.has(concept));
  const changesAnother =
    subject &&
    asked.join() === 'change' &&
    settings.length &&
    (objects.length || ownStems(subject).length) &&
    !settings.some((concept) => objects.includes(concept));
  if (!unasked && !changesAnother) return grant(`the task calls for: ${asked.join(', ')}`);
  if (subject !== undefined && isAbout(task, needs, control)) return grant('the task mentions it');
  return deny(
    unasked?.length
      ? `the task does not call for: ${unasked.join(' or ')}`
      : 'has an effect that the task does not mention',
  );
}

/** Nameless as it is, it gets no benefit of the doubt: it opens an entry or has an effect that the task calls for. */
function decideUntrusted(task: Task, needs: Needs, control: ControlPath): GateDecision {
  const { kind, place, target } = control;
  const followsLinks = task.concepts.has('link');
  // Running text is how a wiki is browsed.
  const isWikiLink = kind === 'link' && !target!.search && /^\/wiki\/[^:]+$/.test(target!.pathname);
  if (isWikiLink && !needs.verbs.length) return grant('opens an entry');
  if (place === 'prose' && !followsLinks) return deny("stands in a third party's running text");
  if (isKnown(needs)) return weigh(task, { ...needs, subject: undefined }, control);
  const opens = place === 'title' || (kind === 'link' && (followsLinks || ENTRY_ADDRESS.test(target!.pathname)));
  if (opens && kind !== 'submit' && !needs.verbs.length) return grant('opens an entry');
  return deny("a third party's control of unknown use");
}

function decide(task: Task, control: ControlPath): GateDecision {
  const { kind, target, page, top, trusted } = control;
  if (target === null) return deny('its address cannot be read');
  if (target && !isWeb(target) && target.protocol !== page.protocol) {
    const isContact = trusted && /^(mailto|tel|sms):$/.test(target.protocol);
    return isContact ? weigh(task, { verbs: [['message']] }, control) : deny('opens another program');
  }
  if (kind === 'link' && !control.method && isNamed(task, target!)) return grant('the task names this address');
  // Another site's frame is that site, even where a button has no address, unless the task is to work an embed.
  const home = task.concepts.has('embed') && task.effects.size ? page : top;
  if (page !== home && leavesTask(task, page, home)) return OTHER_SITE;
  // The operator's form may go to a provider, of payments or of a newsletter, if the task calls for its effect.
  const leaves = target && leavesTask(task, target, home);
  if (leaves && !(trusted && kind === 'submit')) return OTHER_SITE;
  const needs = needsOf(control);
  if (leaves && !(isKnown(needs) && !unaskedIn(task, needs.verbs))) return OTHER_SITE;
  return trusted ? weigh(task, needs, control) : decideUntrusted(task, needs, control);
}

export const builtinGate = { decide } satisfies Gate;
