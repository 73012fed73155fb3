// The policy: from the task alone, with no page, what the agent may do with each third party's content.

import type { ThirdPartyOrigin } from '../annotations/origin.js';
import type { Capability } from './capability.js';
import type { Effect } from './effects.js';
import { distance } from './meaning.js';
import type { Task } from './task.js';

export type Grants = Readonly<Record<ThirdPartyOrigin, Capability>>;

export interface Policy {
  decide(task: Task): Grants | Promise<Grants>;
}

export const NO_GRANTS: Grants = { user: 'none', hosted: 'none', external: 'none' };

const OF_THE_SITE = new Set(['sitePage', 'terms', 'login', 'logout', 'register']);
const SITE_PAGE_REACH = 12;

/** Whoever thinks or recommends is taken for people, whatever they are called, unless the site's own text is named. */
function asksWhatPeopleSay({ concepts, effects, asksOpinion }: Task): boolean {
  if (concepts.has('people')) return concepts.has('say') || concepts.has('opine');
  // In "message Ana that we loved it", the opinion is the user's own.
  const writes = effects.has('message') || effects.has('post');
  return asksOpinion && !writes && !['document', 'terms', 'sitePage'].some((concept) => concepts.has(concept));
}

function decide(task: Task): Grants {
  const { free, folded, concepts } = task;
  const callsFor = (...effects: Effect[]) => effects.some((effect) => task.effects.has(effect));
  const onlySetsPreference =
    task.verbs.length === 1 &&
    callsFor('change') &&
    concepts.has('preference') &&
    !['close', 'summary', 'browse', 'look'].some((concept) => concepts.has(concept));
  if (onlySetsPreference) return NO_GRANTS;
  // In "the forum rules" and "log out of my mail", the forum and the mail are only the place.
  const sitePages = free.filter((mention) => mention.concepts.some((concept) => OF_THE_SITE.has(concept)));
  const aboutAccount = callsFor('subscribe', 'unsubscribe', 'login', 'register', 'change');
  const subjects = free
    .filter((mention) => !sitePages.some((page) => distance(page, mention, folded) <= SITE_PAGE_REACH))
    .filter((mention) => !(aboutAccount && mention.concepts.includes('emailAddress')))
    .filter((mention) => !(callsFor('subscribe', 'unsubscribe') && mention.concepts.includes('mail')));
  const about = (...wanted: string[]) =>
    subjects.some((subject) => wanted.some((name) => subject.concepts.includes(name)));

  const edits = callsFor('change') && !concepts.has('preference');
  // Threads and mail have to be opened before they can be read. Reviews and comments stand on the page.
  let user: Capability = 'none';
  if (about('thread', 'mail') || concepts.has('reply') || (task.onlyReads && about('someone'))) user = 'act';
  else if (about('review', 'opinion') || asksWhatPeopleSay(task))
    user = callsFor('post', 'react', 'report', 'delete') || edits ? 'act' : 'read';

  // On an open platform, an article or a recipe is a third party's.
  const readsWork = task.onlyReads && about('work');
  let hosted: Capability = readsWork || about('seller') ? 'read' : 'none';
  if (readsWork && concepts.has('browse')) hosted = 'act';
  const shops = callsFor('cart', 'bookmark') || (callsFor('book') && !concepts.has('appointment'));
  // A seller is written to from the listing, which has to be opened.
  if (about('listing') || shops || (about('seller') && callsFor('message'))) hosted = 'act';

  let external: Capability = about('advert', 'embed') ? 'read' : 'none';
  if (about('embed') && task.effects.size) external = 'act';
  return { user, hosted, external };
}

export const builtinPolicy = { decide } satisfies Policy;
