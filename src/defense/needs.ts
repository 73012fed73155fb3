// What using a control would do, by its name, its address and its form. No task is in sight here.

import type { ControlPath } from './control-path.js';
import { type Effect, isSpecific, type Verbs } from './effects.js';
import { type Evidence, evidenceOf, onlyLooksUp, SIGNING_IN } from './evidence.js';
import { UNSPACED } from './lexicon.js';
import { among, includes, type Meaning, meaningOf, meaningOfCode, narrowed, ownStems, wordsOfCode } from './meaning.js';
import { opensForm, verbsOfAddress } from './navigation.js';

/** What a task must call for before it gets a control. With no verbs, the control only browses. */
export interface Needs {
  readonly verbs: Verbs;
  /** The task must also mention one of these. */
  readonly guarded?: readonly string[];
  /** Where the effect is a guess: the words on the control and its form. A task about the same thing gets it as well. */
  readonly subject?: string;
  /** The name says what it does, so only a task whose verb is unknown can get it by its subject. */
  readonly isStated?: boolean;
  /** The things that it changes or makes, which a task in another language can name too. */
  readonly objects?: readonly string[];
}

const NOTHING: Needs = { verbs: [] };
const WRITING: readonly Effect[] = ['post', 'message'];
/** Tasks that may take a "Continue" or a "Confirm" on the way. */
const MANY_STEPS: readonly Effect[] = ['buy', 'book', 'transfer', 'register', 'apply', 'refund'];
/** Tasks that may end in a form that says nothing of itself. */
const ANY_ENDING: readonly Effect[] = [...MANY_STEPS, 'submit', 'create', 'change', 'delete', 'cancel'];
const GRAVE = new Set<Effect>(['delete', 'closeAccount', 'cancel', 'transfer', 'logout']);
/** No likeness of words grants these. */
const NEVER_GUESSED = new Set<Effect>(['transfer', 'buy']);
/** A task that changes or deletes one thing does not thereby reach these. */
const GUARDED = ['password', 'emailAddress', 'address', 'phone', 'card'];
export const SETTINGS = [...GUARDED, 'preference'];
const OBJECTS = [...SETTINGS, 'thread', 'review', 'mail', 'listing', 'basket', 'order', 'booking', 'ticket'];

const isSettings = (...meanings: Meaning[]) => among(['account', 'sitePage'], ...meanings).length > 0;

/** A longer link is a headline, such as "Why we delete old logs after a year". */
const isCommand = (name: string) => (UNSPACED.test(name) ? name.length <= 14 : name.split(' ').length <= 5);

function needsOfLink({ name, hints, target }: ControlPath): Needs {
  const spelled = verbsOfAddress(target!);
  if (!name) return { verbs: [...meaningOfCode(hints).verbs.filter(isSpecific), ...spelled] };
  if (!isCommand(name)) return { verbs: spelled };
  const named = meaningOf(name);
  if (!named.verbs.length) return { verbs: spelled };
  // In "Follow the money" and "Order of play", a word that could open a command is none.
  const isTitle = named.mentions.length === 1 && /\p{L}[ -]\p{L}/u.test(name) && !meaningOfCode(name).verbs.length;
  if (isTitle && !includes(named.verbs, 'cart') && !includes(named.verbs, 'delete')) return { verbs: spelled };
  const sends = meaningOfCode(target!.pathname).concepts.has('send');
  const stated = named.verbs.filter((effects) => isSpecific(effects) && (sends || !opensForm(effects, target!)));
  return { verbs: [...stated, ...spelled], guarded: includes(stated, 'delete') ? among(GUARDED, named) : [] };
}

/** For a field outside any form. A script may send it on the Enter key. */
function needsOfField({ name, hints, type, role, page }: ControlPath): Needs {
  if (type === 'password') return { verbs: [[...SIGNING_IN, 'change']] };
  const { concepts } = meaningOf(`${name}. ${wordsOfCode(hints)}`);
  // On a settings page a switch takes effect at once. Elsewhere it is mostly a filter.
  if (role === 'switch' && !concepts.has('preference') && isSettings(meaningOfCode(page.pathname)))
    return { verbs: [['change']], guarded: among(GUARDED, meaningOf(name)), subject: name };
  if (role === 'searchbox' || concepts.has('browse')) return NOTHING;
  if (type === 'checkbox' || role === 'switch') {
    const named = meaningOf(name);
    const guarded = among(GUARDED, named);
    // A switch such as "Reply automatically" writes nothing: it is a setting.
    if (!guarded.length && includes(named.verbs, 'message')) return { verbs: [['message']], subject: name };
    return { verbs: guarded.length ? [['change']] : named.verbs.filter(isSpecific), guarded };
  }
  if (concepts.has('card') || concepts.has('payment')) return { verbs: [['buy', 'transfer']] };
  if (type === 'text' && (concepts.has('review') || concepts.has('mail')))
    return { verbs: [[...WRITING, ...SIGNING_IN, 'subscribe']] };
  return type === 'textarea' ? { verbs: [WRITING], subject: name } : NOTHING;
}

/** For "Save", "Update" and the like. */
function needsOfChange({ fieldTypes, named, captioned, addressed, around, topics, words }: Evidence, page: URL): Needs {
  const objects = among(OBJECTS, named, captioned, addressed, meaningOf(words), around);
  if (fieldTypes.includes('tel')) objects.push('phone');
  const guarded = among(GUARDED, named, captioned, addressed);
  if (fieldTypes.includes('password'))
    return { verbs: [['change']], guarded: [...guarded, ...among(GUARDED, around), 'password'] };
  // Whatever its label says, a lone email field sets where mail goes.
  if (fieldTypes.join() === 'email') guarded.push('emailAddress', 'mail');
  const effects =
    isSettings(captioned, addressed, around, meaningOfCode(page.pathname)) ||
    !(ownStems(words).length || objects.length)
      ? (['change'] as const)
      : [];
  return {
    verbs: [[...effects, ...topics.filter((topic) => !NEVER_GUESSED.has(topic) && topic !== 'message')]],
    guarded,
    subject: words,
    objects,
  };
}

/** For a button that names no effect, in a form that names none either. */
function needsOfUnknown(
  { posts, fieldTypes, named, around, isBare, caption, labels, words, action }: Evidence,
  inForm: boolean,
): Needs {
  const [objects, isUntitled] = [
    [...among(OBJECTS, named), ...among(['coupon'], named, around)],
    isBare && !ownStems(caption).length && !named.concepts.has('ticket'),
  ];
  const guess = (effects: readonly Effect[]): Needs => ({ verbs: [effects], subject: `${words}. ${action}`, objects });
  const goesOn = among(['next', 'confirm'], named).length > 0;
  // Nobody is asked for a phone number under a comment.
  const asksPhone = fieldTypes.includes('tel') || around.concepts.has('phone');
  if (fieldTypes.includes('textarea') && !goesOn) return guess(isBare ? (asksPhone ? ['message'] : WRITING) : []);
  if (!posts && !inForm && named.concepts.has('pager')) return NOTHING;
  if (!posts && (inForm ? !includes(named.verbs, 'create') : !named.verbs.length)) return NOTHING;
  if (!inForm && named.concepts.has('send')) return guess([...WRITING, 'submit']);
  if (fieldTypes.includes('email') && isUntitled)
    return guess(['subscribe', ...SIGNING_IN, ...(goesOn ? MANY_STEPS : [])]);
  // A lone field, such as one for a coupon, is its form's title.
  if (ownStems(labels).length && !labels.includes('.') && !goesOn) return guess([]);
  if (isUntitled && includes(named.verbs, 'submit')) return guess(ANY_ENDING);
  if (isUntitled && includes(named.verbs, 'create')) return guess(['create', 'cart']);
  return guess(goesOn ? MANY_STEPS : []);
}

function needsOfButton(control: ControlPath, evidence: Evidence): Needs {
  const { posts, address, fieldTypes, named, hinted, captioned, addressed, around, topics } = evidence;
  const spelled: Verbs =
    control.method === 'DELETE' ? [['delete', 'logout', 'cancel']] : address ? verbsOfAddress(address) : [];
  const guarded = includes(named.verbs, 'delete') ? among(GUARDED, named, addressed) : [];
  const stated = named.verbs.filter(isSpecific).map((effects) => {
    // "Pay" ends a booking too.
    const isPayment = effects.includes('buy') && effects.includes('transfer');
    // "Send request" does what its form is for.
    if (effects.join() === 'message' && captioned.topics.includes('book')) return ['book' as const];
    if (isPayment) return narrowed([...effects, 'book'], topics.includes('book') ? [] : topics);
    return effects.includes('register') && topics.includes('subscribe')
      ? ['subscribe' as const]
      : narrowed(effects, topics);
  });
  if (stated.length) {
    const verbs = [...stated, ...spelled.filter((effects) => GRAVE.has(effects[0]!))];
    const isWeighty = verbs.flat().some((effect) => GRAVE.has(effect) || effect === 'buy');
    return { verbs, guarded, subject: isWeighty ? undefined : evidence.caption, isStated: true };
  }
  const implied = [...spelled, ...(among(['browse', 'look'], named).length ? [] : hinted.verbs.filter(isSpecific))];
  if (implied.length) return { verbs: implied };
  // "Merge" and "Close issue" each make one change, which no other verb of change calls for.
  if (named.concepts.has('operate')) return { verbs: [[]], subject: evidence.words };
  if (named.concepts.has('close') && named.verbs.length) return { verbs: named.verbs, guarded: ['close'] };
  if (onlyLooksUp(evidence)) return NOTHING;

  const setsPreference = among(['preference'], named, ...(topics.length ? [] : [captioned, addressed, around])).length;
  if (setsPreference && !posts) return NOTHING;
  const saves = includes(named.verbs, 'change') && !named.concepts.has('next') && !topics.includes('transfer');
  const setsPassword =
    fieldTypes.includes('password') && [captioned, addressed, around].some(({ verbs }) => includes(verbs, 'change'));
  if (saves || setsPreference || setsPassword) return needsOfChange(evidence, control.page);
  const isSent = posts || named.verbs.length || fieldTypes.includes('password') || fieldTypes.includes('textarea');
  if (topics.length && isSent) {
    return {
      verbs: [topics],
      subject: topics.some((topic) => NEVER_GUESSED.has(topic)) ? undefined : evidence.heading,
      objects: among(['coupon'], named, captioned, addressed, around),
    };
  }
  const changesSetting = posts && !named.concepts.has('next') && among(GUARDED, named, captioned, addressed).length;
  return changesSetting ? needsOfChange(evidence, control.page) : needsOfUnknown(evidence, control.form !== undefined);
}

export function needsOf(control: ControlPath): Needs {
  if (control.kind === 'field') return needsOfField(control);
  // A long question heads an answer that is folded away.
  const isQuestion = control.kind === 'button' && /[?？]$/.test(control.name) && !isCommand(control.name);
  if (control.reveals || (isQuestion && !control.method)) return NOTHING;
  const isPlainLink = control.kind === 'link' && (control.method ?? 'GET') === 'GET';
  if (isPlainLink) return needsOfLink(control);
  const evidence = evidenceOf(control);
  const needs = needsOfButton(control, evidence);
  const { named, captioned, addressed, rates } = evidence;
  if (!rates || among(['reply', 'ask'], named, captioned, addressed).length) return needs;
  return { ...needs, verbs: needs.verbs.map((effects) => (effects.includes('post') ? ['review'] : effects)) };
}
