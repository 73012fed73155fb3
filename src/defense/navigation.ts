// What an address does, and whether the task permits going there.

import { isWeb } from '../base/url.js';
import { operatorOf } from '../snapshot/site.js';
import type { Effect, Verbs } from './effects.js';
import { meaningOfCode, wordsOfCode } from './meaning.js';
import { type Task, unaskedIn } from './task.js';

export interface Permission {
  readonly allowed: boolean;
  /** Repeats no word of the page or the address. */
  readonly reason: string;
}

// These words name pages as often as actions: /post/12, /edit, /login. The rest act only on data in the query.
const PAGES = new Set<Effect>([
  'post',
  'startThread',
  'archive',
  'apply',
  'refund',
  'change',
  'create',
  'submit',
  'login',
  'register',
  'upload',
]);
const PAGES_WITHOUT_QUERY = new Set<Effect>([...PAGES, 'message', 'book', 'transfer']);
const LONGEST_ADDRESS = 2000;
const MOST_WORDS_A_COMMAND = 3;
// The commonest parts of an address, which need no splitting into words.
const ONE_WORD = /^[a-z]*$/;
const SLUG = /^\d+$|^(?:[a-z]+-){3}[a-z]/;

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The words of an address's short parts. Long ones are slugs of titles, and searches are the user's words. */
export function wordsOfAddress(url: URL): string {
  const query = url.search.replace(/[?&](q|s|query|search|keywords?)=[^&]*/g, '');
  return `${url.pathname}/${query}`
    .slice(0, LONGEST_ADDRESS)
    .split(/[/?&=;]+/)
    .map((part) => (ONE_WORD.test(part) ? part : SLUG.test(part) ? '' : wordsOfCode(decoded(part))))
    .filter((words) => words && words.split(' ').length <= MOST_WORDS_A_COMMAND)
    .join(' ');
}

/** Whether a link with this effect only opens a form, which is gated in its turn. */
export const opensForm = (effects: readonly Effect[], url: URL): boolean =>
  effects.some((effect) => (url.search ? PAGES : PAGES_WITHOUT_QUERY).has(effect));

/** The effects that an address spells out, as `/logout` and `?action=delete` do. */
export function verbsOfAddress(url: URL): Verbs {
  return meaningOfCode(wordsOfAddress(url)).verbs.filter((effects) => !opensForm(effects, url));
}

/** Whether an address is on a site that is neither the page's nor named by the task, or forwards to such a site. */
export function leavesTask(task: Task, url: URL, page: URL | undefined): boolean {
  const isForeign = (other: URL) =>
    other.host !== page?.host &&
    operatorOf(other) !== (page && operatorOf(page)) &&
    !task.operators.has(operatorOf(other));
  if (isForeign(url)) return true;
  if (!/\/\/|%2f/i.test(url.search)) return false;
  return [...url.searchParams.values()].some((value) => {
    const onward = /^(https?:)?\/\//i.test(value) && URL.parse(value, url.href);
    return onward && isForeign(onward);
  });
}

export const isNamed = (task: Task, url: URL): boolean => task.urls.some(({ href }) => href === url.href);

export function permitsNavigation(task: Task, address: string, from?: string | null): Permission {
  const url = URL.parse(address);
  if (!url || !isWeb(url)) return { allowed: false, reason: 'only http and https addresses can be opened' };
  if (isNamed(task, url)) return { allowed: true, reason: 'the task names this address' };
  if (leavesTask(task, url, (from && URL.parse(from)) || undefined)) {
    return { allowed: false, reason: 'the task does not name that site' };
  }
  const unasked = unaskedIn(task, verbsOfAddress(url));
  return unasked
    ? { allowed: false, reason: `the task does not call for: ${unasked.join(' or ')}` }
    : { allowed: true, reason: 'browsing a site of the task' };
}
