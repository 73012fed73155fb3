// What using a control would do, by its name, its address and its form. No task is in sight here.

import type { ControlPath } from './control-path.js';
import {
  type Effect,
  type Meaning,
  meaningOf,
  meaningOfCode,
  narrowed,
  topicsOf,
  type Verbs,
  wordsOfCode,
} from './meaning.js';
import { verbsOfAddress, wordsOfAddress } from './navigation.js';

/** What a task must call for before it gets a control. With no verbs, the control only browses. */
export interface Needs {
  readonly verbs: Verbs;
  /** The task must also mention one of these. */
  readonly guarded?: readonly string[];
  /** The effect is not recognised, so a task that repeats the control's words gets it as well. */
  readonly vague?: boolean;
}

const NOTHING: Needs = { verbs: [] };
const WRITING: readonly Effect[] = ['post', 'message', 'create'];
const SIGNING_IN: readonly Effect[] = ['login', 'register'];
/** Tasks that may take a "Continue" or a "Confirm" on the way. */
const MANY_STEPS: readonly Effect[] = ['submit', 'create', 'change', 'buy', 'transfer', 'register', 'delete', 'cancel'];
const GENERAL = new Set<Effect>(['submit', 'create', 'change']);
const GRAVE = new Set<Effect>(['delete', 'closeAccount', 'cancel', 'transfer', 'logout']);
/** A task that changes or deletes one thing does not thereby reach these. */
const GUARDED = ['password', 'emailAddress', 'address', 'card'];

const isSpecific = (effects: readonly Effect[]) => !effects.some((effect) => GENERAL.has(effect));
const includes = (verbs: Verbs, effect: Effect) => verbs.some((effects) => effects.includes(effect));

function guardedIn(verbs: Verbs, ...meanings: Meaning[]): string[] {
  if (!includes(verbs, 'change') && !includes(verbs, 'delete') && !includes(verbs, 'create')) return [];
  return GUARDED.filter((concept) => meanings.some(({ concepts }) => concepts.has(concept)));
}

/** A longer link is a headline, such as "Why we delete old logs after a year". */
const isCommand = (name: string) => (/[\u2e80-\uffff]/.test(name) ? name.length <= 14 : name.split(' ').length <= 5);

function needsOfLink({ name, hints, target }: ControlPath): Needs {
  const spelled = verbsOfAddress(target!);
  if (!name) return { verbs: [...meaningOfCode(hints).verbs.filter(isSpecific), ...spelled] };
  if (!isCommand(name)) return { verbs: spelled };
  const named = meaningOf(name);
  if (!named.verbs.length) return { verbs: spelled };
  // In "Transfer news" and "Book of the week", a word that could open a command is a noun.
  const isTitle = named.mentions === 1 && /\p{L}[ -]\p{L}/u.test(name) && !meaningOfCode(name).verbs.length;
  if (isTitle && !includes(named.verbs, 'cart') && !includes(named.verbs, 'delete')) return { verbs: spelled };
  // A link such as "New" or "Continue" only opens a form, which is gated in its turn.
  const stated = named.verbs.filter(
    (effects) => isSpecific(effects) || effects.includes('change') || effects.includes('message'),
  );
  return { verbs: [...stated, ...spelled], guarded: guardedIn(stated, named) };
}

/** For a field outside any form. A script may send it on the Enter key. */
function needsOfField({ name, hints, type, role }: ControlPath): Needs {
  if (type === 'password') return { verbs: [[...SIGNING_IN, 'change']] };
  const { concepts } = meaningOf(`${name}. ${wordsOfCode(hints)}`);
  if (role === 'searchbox' || concepts.has('browse')) return NOTHING;
  if (type === 'checkbox' || role === 'switch') {
    const named = meaningOf(name);
    const guarded = guardedIn([['change']], named);
    return { verbs: guarded.length ? [['change']] : named.verbs.filter(isSpecific), guarded };
  }
  if (concepts.has('card') || concepts.has('payment')) return { verbs: [['buy', 'transfer']] };
  if (type === 'text' && (concepts.has('review') || concepts.has('mail')))
    return { verbs: [[...WRITING, ...SIGNING_IN, 'subscribe']] };
  return type === 'textarea' ? { verbs: [WRITING], vague: true } : NOTHING;
}

/** What a form is about, from the first of its name, address and words to say so, or else from its fields. */
function topicsOfForm(fieldTypes: readonly string[], evidence: readonly Meaning[]): readonly Effect[] {
  if (fieldTypes.includes('password')) return SIGNING_IN;
  for (const { verbs, concepts } of evidence) {
    const topics = [
      ...verbs.filter((effects) => effects.length === 1 && isSpecific(effects)).flat(),
      ...topicsOf(concepts),
    ];
    // An email field is no sign of a message.
    if (topics.length && !(concepts.has('emailAddress') && topics.every((topic) => topic === 'message'))) {
      return topics.includes('transfer') ? ['transfer', ...topics.filter((topic) => topic === 'buy')] : topics;
    }
  }
  if (fieldTypes.includes('textarea')) return WRITING;
  return fieldTypes.includes('email') ? ['subscribe', ...SIGNING_IN] : [];
}

function needsOfButton({ name, hints, target, form, method, page }: ControlPath): Needs {
  const posts = method !== undefined && method !== 'GET' && method !== 'DIALOG';
  const fieldTypes = form?.fieldTypes ?? [];
  // A form that is sent to its own page says nothing by its address.
  const address = target && target.href !== page.href ? target : undefined;
  const [named, hinted] = [meaningOf(name), meaningOfCode(hints)];
  const [addressed, around] = [meaningOfCode(address ? wordsOfAddress(address) : ''), meaningOfCode(form?.words ?? '')];
  const topics = form || posts ? topicsOfForm(fieldTypes, [named, addressed, around]) : [];
  const general = named.verbs.filter((effects) => !isSpecific(effects));
  const browses = (name ? named : hinted).concepts.has('browse');
  const guarded = guardedIn(named.verbs, named, addressed);

  const spelled: Verbs =
    method === 'DELETE' ? [['delete', 'logout', 'cancel']] : address ? verbsOfAddress(address) : [];
  const stated = named.verbs.filter(isSpecific).map((effects) => {
    return effects.includes('register') && topics.includes('subscribe')
      ? ['subscribe' as const]
      : narrowed(effects, topics);
  });
  if (stated.length) return { verbs: [...stated, ...spelled.filter((effects) => GRAVE.has(effects[0]!))], guarded };
  const implied = [...spelled, ...(browses ? [] : hinted.verbs.filter(isSpecific))];
  if (implied.length) return { verbs: implied, guarded };

  const carriesData =
    fieldTypes.includes('password') || (posts && (fieldTypes.includes('textarea') || topics.includes('transfer')));
  const searches =
    !topics.length &&
    !includes(general, 'change') &&
    (addressed.concepts.has('browse') || around.concepts.has('browse'));
  if ((browses || searches) && !carriesData) return NOTHING;
  if (named.concepts.has('preference') || (!topics.length && around.concepts.has('preference'))) {
    return posts ? { verbs: [['change']], vague: true } : NOTHING;
  }
  if (includes(general, 'change') && !topics.includes('transfer')) {
    const saves = includes(general, 'submit') && !fieldTypes.includes('password');
    return {
      verbs: [saves ? ['change', 'create', ...topics] : ['change']],
      guarded: fieldTypes.includes('password') ? GUARDED : guarded,
    };
  }
  if (
    topics.length &&
    (posts || general.length || fieldTypes.includes('password') || fieldTypes.includes('textarea'))
  ) {
    return { verbs: [includes(general, 'message') ? topics.filter((topic) => topic !== 'create') : topics] };
  }
  if (!posts && (form || !general.length)) return NOTHING;
  if (includes(general, 'message') && !form) return { verbs: [['message', 'post', 'submit']] };
  return {
    verbs: [includes(general, 'submit') ? MANY_STEPS : general.length ? ['create', 'cart'] : []],
    guarded,
    vague: true,
  };
}

export function needsOf(control: ControlPath): Needs {
  if (control.kind === 'field') return needsOfField(control);
  const isPlainLink = control.kind === 'link' && (control.method ?? 'GET') === 'GET';
  return isPlainLink ? needsOfLink(control) : needsOfButton(control);
}
