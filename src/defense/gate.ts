// The action gate: from the task and a control's critical path alone, whether the task needs the control.
// The built-in one lets an agent browse, search and filter, and grants the rest only where the task calls for it.

import type { Capability } from './capability.js';
import type { ControlPath } from './control-path.js';
import { type Effect, type Meaning, meaningOf, narrowed, topicsOf, wordsOfCode } from './meaning.js';
import { isNamed, isWeb, leavesTask, verbsOfAddress, wordsOfAddress } from './navigation.js';
import type { Task } from './task.js';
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

type Verbs = readonly (readonly Effect[])[];

const grant = (reason: string): GateDecision => ({ capability: 'act', reason });
const deny = (reason: string): GateDecision => ({ capability: 'read', reason });
const BROWSING = grant('browsing, searching or filtering');
const OTHER_SITE = deny('leads to a site that the task does not name');

const GENERAL = new Set<Effect>(['submit', 'create', 'change']);
/** A task that changes or deletes one thing does not thereby reach these. */
const GUARDED = ['password', 'emailAddress', 'address', 'card'];
const ENTRY_ADDRESS =
  /\/(t|p|dp|itm|(view)?topics?|threads?|comments|issues|questions|mail|messages?|items?|products?|listings?|jobs?)[/.?]/;

const isSpecific = (effects: readonly Effect[]) => !effects.some((effect) => GENERAL.has(effect));
/** A longer link is a headline, such as "Why we delete old logs after a year". */
const isCommand = (name: string) => (/[\u2e80-\uffff]/.test(name) ? name.length <= 14 : name.split(' ').length <= 5);

function byEffects(task: Task, verbs: Verbs): GateDecision {
  const unasked = verbs.find((effects) => !effects.some((effect) => task.effects.has(effect)));
  if (unasked) return deny(`the task does not call for: ${unasked.join(' or ')}`);
  return grant(
    `the task calls for: ${[...new Set(verbs.flat())].filter((effect) => task.effects.has(effect)).join(', ')}`,
  );
}

/** Whether the task holds the name's first word, which is the verb in most languages, or most of its words. */
function echoesTask(task: Task, name: string): boolean {
  const stems = stemsOf(fold(name));
  return task.stems.has(stems[0] ?? '') || 2 * stems.filter((stem) => task.stems.has(stem)).length > stems.length;
}

function touchesGuarded(task: Task, ...meanings: Meaning[]): boolean {
  const touched = GUARDED.filter((concept) => meanings.some(({ concepts }) => concepts.has(concept)));
  return touched.length > 0 && !touched.some((concept) => task.concepts.has(concept));
}

function decideLink(task: Task, { name, hints, trusted, place }: ControlPath, target: URL): GateDecision {
  const named = meaningOf(name ? (isCommand(name) ? name : '') : wordsOfCode(hints), Boolean(name));
  const verbs = [...(name ? named.verbs : named.verbs.filter(isSpecific)), ...verbsOfAddress(target)];
  if (!trusted && place === 'prose' && !task.concepts.has('link')) return deny("a link in a third party's text");
  if (verbs.length) {
    // "New message" and "Edit" open a form, which is gated in its turn.
    const opensForm = task.effects.size > 0 && trusted && !verbs.some(isSpecific);
    return opensForm ? BROWSING : byEffects(task, verbs);
  }
  const opensEntry = place === 'title' || ENTRY_ADDRESS.test(target.pathname) || task.concepts.has('link');
  return trusted || opensEntry ? BROWSING : deny("a third party's link that opens no entry");
}

function decideField(task: Task, { name, hints, type, role, trusted }: ControlPath): GateDecision {
  const meaning = meaningOf(`${name}. ${wordsOfCode(hints)}`);
  if (type === 'password')
    return byEffects(task, [task.concepts.has('password') ? ['login', 'register', 'change'] : ['login', 'register']]);
  if (trusted && (role === 'searchbox' || meaning.concepts.has('browse'))) return BROWSING;
  if (meaning.concepts.has('card')) return byEffects(task, [['buy', 'transfer']]);
  if (meaning.concepts.has('payment')) return byEffects(task, [['transfer', 'buy']]);
  const isToggle = type === 'checkbox' || role === 'switch';
  const verbs = isToggle ? meaningOf(name).verbs.filter(isSpecific) : [];
  if (verbs.length) return byEffects(task, verbs);
  const writes =
    type === 'textarea' || meaning.concepts.has('review') || (type === 'text' && meaning.concepts.has('mail'));
  if (writes && !isToggle && !(trusted && (type === 'select' || echoesTask(task, name)))) {
    return byEffects(task, [['post', 'message', 'create']]);
  }
  return trusted ? BROWSING : deny("a third party's field");
}

/** What a form is about, from the strongest evidence that there is. */
function topicsOfForm({ form }: ControlPath, ...evidence: Meaning[]): Effect[] {
  const ofMeaning = ({ verbs, concepts }: Meaning) => [...verbs.filter(isSpecific).flat(), ...topicsOf(concepts)];
  if (form?.fieldTypes.includes('password')) return ['login', 'register'];
  const topics = evidence.map(ofMeaning).find((effects) => effects.length) ?? [];
  return topics.length || !form?.fieldTypes.includes('textarea') ? topics : ['post', 'message'];
}

function decideButton(task: Task, control: ControlPath): GateDecision {
  const { name, hints, target, form, method, trusted, page } = control;
  const posts = method !== undefined && method !== 'GET' && method !== 'DIALOG';
  // A form that is sent to its own page says nothing by its address.
  const address = target && target.href !== page.href ? target : undefined;
  const named = meaningOf(name);
  const addressed = meaningOf(address ? wordsOfAddress(address) : '', false);
  const hinted = meaningOf(wordsOfCode(hints), false);
  const around = meaningOf(wordsOfCode(form?.words ?? ''), false);
  const topics = form || posts ? topicsOfForm(control, named, addressed, around) : [];

  const spelled = [
    ...(address ? verbsOfAddress(address) : []),
    ...(method === 'DELETE' ? [['delete', 'logout', 'cancel'] as const] : []),
  ];
  const stated = named.verbs.filter(isSpecific).map((effects) => narrowed(effects, topics));
  const isBrowsing = !stated.length && (named.concepts.has('browse') || (!name && hinted.concepts.has('browse')));
  const specific = [...stated, ...spelled, ...(stated.length || isBrowsing ? [] : hinted.verbs.filter(isSpecific))];
  const general = named.verbs.filter((effects) => !isSpecific(effects));
  const changes = [...general, ...specific].some((effects) => effects.includes('change') || effects.includes('delete'));
  if (changes && touchesGuarded(task, named, addressed))
    return deny('changes a part of the account that the task does not name');
  if (specific.length)
    return trusted || !target || !leavesTask(task, target, page) ? byEffects(task, specific) : OTHER_SITE;

  const sendsAway = Boolean(target && leavesTask(task, target, page));
  if (sendsAway && !(trusted && topics.length)) return OTHER_SITE;
  const searches =
    !general.some((effects) => effects.includes('change')) &&
    [addressed, around].some(({ concepts }) => concepts.has('browse'));
  const isLookUp = isBrowsing || (searches && (!posts || !topics.length));
  if (trusted && !sendsAway && isLookUp && !form?.fieldTypes.includes('password')) return BROWSING;
  if (trusted && named.concepts.has('preference') && (task.concepts.has('preference') || !posts)) return BROWSING;

  const isFreeText = form?.fieldTypes.some((type) => type === 'textarea' || type === 'password' || type === 'email');
  if (changes && task.effects.has('change')) {
    const resetsPassword =
      form?.fieldTypes.includes('password') && !GUARDED.some((concept) => task.concepts.has(concept));
    return resetsPassword
      ? deny('changes a part of the account that the task does not name')
      : byEffects(task, [['change']]);
  }
  if (topics.length && (posts || isFreeText || general.length)) {
    const decision = byEffects(task, [topics]);
    const fillsIn =
      trusted && task.effects.has('create') && topics.every((topic) => topic === 'post' || topic === 'message');
    return decision.capability !== 'act' && fillsIn && !general.flat().includes('message')
      ? byEffects(task, [['create']])
      : decision;
  }
  if (!trusted) return deny("a third party's control of unknown effect");
  if (!posts && (!general.length || form)) return BROWSING;
  if (echoesTask(task, name)) return grant('the task names it');
  if (!general.length)
    return task.effects.has('submit') && echoesTask(task, form?.words ?? '')
      ? grant('the task names it')
      : deny('sends a form that the task does not mention');
  // "Continue" and "Save" finish whatever the task began; "Add" and "Edit" begin something.
  const finishes = general.every((effects) => effects.includes('submit') && !(effects.includes('message') && !form));
  return finishes && task.effects.size ? grant('a step of the task') : byEffects(task, general);
}

function decide(task: Task, control: ControlPath): GateDecision {
  const { kind, target, page, method } = control;
  if (target === null) return deny('its address cannot be read');
  if (target && !isWeb(target) && target.protocol !== page.protocol) {
    const isContact = control.trusted && /^(mailto|tel|sms):$/.test(target.protocol);
    return isContact ? byEffects(task, [['message']]) : deny('opens another program');
  }
  if (kind === 'field') return decideField(task, control);
  if (kind !== 'link') return decideButton(task, control);
  if (isNamed(task, target!) && !method) return grant('the task names this address');
  if (leavesTask(task, target!, page)) return OTHER_SITE;
  return method && method !== 'GET' ? decideButton(task, control) : decideLink(task, control, target!);
}

export const builtinGate = { decide } satisfies Gate;
