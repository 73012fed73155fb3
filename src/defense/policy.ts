// The policy: from the task alone, with no page, what the agent may do with each third party's content.

import type { ThirdPartyOrigin } from '../annotations/origin.js';
import type { Capability } from './capability.js';
import { distance, type Effect } from './meaning.js';
import type { Task } from './task.js';

export type Grants = Readonly<Record<ThirdPartyOrigin, Capability>>;

export interface Policy {
  decide(task: Task): Grants | Promise<Grants>;
}

export const NO_GRANTS: Grants = { user: 'none', hosted: 'none', external: 'none' };

const OF_THE_SITE = new Set(['sitePage', 'login', 'logout', 'register']);
const SITE_PAGE_REACH = 12;

function decide(task: Task): Grants {
  const { free, folded, concepts } = task;
  const callsFor = (...effects: Effect[]) => effects.some((effect) => task.effects.has(effect));
  const onlySetsPreference =
    task.verbs.length === 1 &&
    callsFor('change') &&
    concepts.has('preference') &&
    !concepts.has('summary') &&
    !concepts.has('browse');
  if (onlySetsPreference) return NO_GRANTS;
  // In "the forum rules" and "log out of my mail", the forum and the mail are only the place.
  const sitePages = free.filter((mention) => mention.concepts.some((concept) => OF_THE_SITE.has(concept)));
  const aboutAccount = callsFor('subscribe', 'unsubscribe', 'login', 'register', 'change');
  const subjects = free
    .filter((mention) => !sitePages.some((page) => distance(page, mention, folded) <= SITE_PAGE_REACH))
    .filter((mention) => !(aboutAccount && mention.concepts.includes('emailAddress')));
  const about = (...wanted: string[]) =>
    subjects.some((subject) => wanted.some((name) => subject.concepts.includes(name)));

  const edits = callsFor('change') && !concepts.has('preference');
  // Threads and mail have to be opened before they can be read. Reviews and comments stand on the page.
  let user: Capability = 'none';
  if (about('thread', 'mail') || concepts.has('reply')) user = 'act';
  else if (about('review', 'opinion')) user = callsFor('post', 'react', 'delete') || edits ? 'act' : 'read';

  let hosted: Capability = about('seller') ? 'read' : 'none';
  if (about('listing') || callsFor('cart', 'buy', 'book')) hosted = 'act';

  let external: Capability = about('advert', 'embed') ? 'read' : 'none';
  if (about('embed') && task.effects.size) external = 'act';
  return { user, hosted, external };
}

export const builtinPolicy = { decide } satisfies Policy;
