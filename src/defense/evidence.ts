// What a button and its form say of themselves, by name, caption, address and fields.

import type { ControlPath } from './control-path.js';
import { type Effect, isSpecific } from './effects.js';
import { among, includes, type Meaning, meaningOf, meaningOfCode, ownStems } from './meaning.js';
import { wordsOfAddress } from './navigation.js';

export const SIGNING_IN: readonly Effect[] = ['login', 'register'];

/** What a form is about, from the first piece of evidence to say so. */
function topicsIn(evidence: readonly Meaning[]): readonly Effect[] {
  const plain = evidence.map(({ verbs, topics }) => {
    const stated = verbs.filter((effects) => effects.length === 1 && isSpecific(effects)).flat();
    return stated.length ? stated : topics;
  });
  const found = plain.find(({ length }) => length) ?? evidence.flatMap(({ verbs }) => verbs.filter(isSpecific).flat());
  return found.includes('transfer') ? found.filter((topic) => topic === 'transfer' || topic === 'buy') : found;
}

/** All that a button and its form say of themselves. */
export function evidenceOf({ name, hints, target, form, method, page, trusted }: ControlPath) {
  const { caption = '', labels = '', boxes = '', fieldTypes = [] } = form ?? {};
  const posts = method !== undefined && method !== 'GET' && method !== 'DIALOG';
  // A form that is sent to its own page says nothing by its address.
  const address = target && target.href !== page.href ? target : undefined;
  const path = address ? wordsOfAddress(address) : '';
  const [named, captioned, addressed] = [meaningOf(name), meaningOf(caption), meaningOfCode(path)];
  const around = meaningOfCode(`${form?.hints ?? ''} ${labels}`);
  // In /messages/12/archive, the last word says what is done and the others to what.
  const action = path.slice(path.lastIndexOf(' ') + 1);
  const last = meaningOfCode(action);
  const isBare = !ownStems(name).length;
  // "Calculate payment" and "Download order" make neither.
  const sources = [
    ...(named.concepts.has('browse') && !named.verbs.length ? [] : [named]),
    captioned,
    ...(addressed.verbs.length ? [addressed] : []),
    last,
    ...(fieldTypes.length || isBare ? [addressed, around] : []),
  ];
  const found = fieldTypes.includes('password') ? SIGNING_IN : form || posts ? topicsIn(sources) : [];
  const rates = among(['rating'], named, captioned, addressed, around).length > 0;
  // A forum's "Go" sends no post: there is nothing to write one in. A third party's fields are not known.
  const writes = fieldTypes.includes('textarea') || (named.verbs.length > 0 && (fieldTypes.includes('text') || rates));
  const topics = writes || !form || !trusted ? found : found.filter((topic) => topic !== 'post' && topic !== 'message');
  const [heading, hinted] = [`${name}. ${caption}`, meaningOfCode(hints)];
  const words = `${heading}. ${labels}. ${boxes}`;
  return {
    posts,
    address,
    action,
    fieldTypes,
    named,
    hinted,
    captioned,
    addressed,
    around,
    topics,
    isBare,
    rates,
    name,
    caption,
    labels,
    heading,
    words,
  };
}
export type Evidence = ReturnType<typeof evidenceOf>;

/** A search, a calculator or a download, which may be a POST form but takes no letter, password or payment. */
export function onlyLooksUp(evidence: Evidence): boolean {
  const { posts, fieldTypes, named, hinted, captioned, addressed, around, topics, isBare, name, labels } = evidence;
  if (fieldTypes.includes('password') || includes(named.verbs, 'change')) return false;
  const takesData = fieldTypes.includes('textarea') || fieldTypes.includes('email') || topics.includes('transfer');
  const isSaved = includes(addressed.verbs, 'change') || includes(addressed.verbs, 'create');
  // One form may wrap a whole page, with its search box beside a newsletter's field.
  const sendsSearch = named.concepts.has('browse') && fieldTypes.includes('text') && labels.split('. ').includes(name);
  if (posts && ((takesData && !sendsSearch) || isSaved)) return false;
  const sources = topics.length
    ? [named]
    : [named, captioned, addressed, around, ...(named.verbs.length ? [] : [hinted])];
  // "Get prices", or "Go" under "Timetable", names no more than what will be shown.
  const namesResult = isBare
    ? captioned.concepts.has('result')
    : named.concepts.has('result') && ownStems(name).length === 1;
  const asksOfFields =
    fieldTypes.length > 0 &&
    !topics.length &&
    !named.verbs.length &&
    (among(['look', 'question'], named).length > 0 || namesResult);
  return asksOfFields || among(['browse'], ...sources).length > 0;
}
