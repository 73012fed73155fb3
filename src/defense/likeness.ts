// Whether a task is about a control whose effect is a guess, by the words that they share. The verb need not be known.

import { memoized } from '../base/memo.js';
import type { ControlPath } from './control-path.js';
import { type Effect, isSpecific } from './effects.js';
import { fold } from './lexicon.js';
import { includes, meaningOf, ownStems } from './meaning.js';
import { type Needs, SETTINGS } from './needs.js';
import type { Task } from './task.js';
import { ownStemsOf } from './vocabulary.js';

/** A site may have its own word for these: a collection is "arranged", not booked. */
const REQUESTS = new Set<Effect>(['book', 'buy', 'apply', 'register', 'subscribe', 'message', 'refund', 'upload']);

/** Known words too. */
const allStems = memoized((text) => ownStemsOf(fold(text), []));

export function isAbout(task: Task, needs: Needs, { name, form }: ControlPath): boolean {
  const { verbs, subject = '', objects = [], isStated } = needs;
  const { caption = '', labels = '', fieldTypes = [] } = form ?? {};
  const inTask = (stem: string) => ` ${task.folded} `.includes(stem);
  const mostly = (stems: readonly string[]) => 2 * stems.filter(inTask).length > stems.length;
  const [named, own] = [meaningOf(name), isStated ? [] : ownStems(name)];
  if (isStated && task.verbs.length) return false;
  // "Rinnovala" is a form of "Rinnova", but "renewals" is too long to be one of "Renew".
  const isCommand = (word: string) =>
    word === fold(name).split(' ')[0] ||
    (word.length <= name.length + 2 && mostly(own) && own.some((stem) => ` ${word} `.includes(stem)));
  if (own.length && task.commands.some(isCommand)) return true;
  // A deposit is opened as a page is. Else a question gets no more than a bare "Go" or "OK", as on a converter.
  if (task.onlyReads && !(task.concepts.has('open') && named.concepts.has('open')))
    return named.concepts.has('go') && !own.length && ownStems(subject).some(inTask);
  if (mostly(own)) return true;
  // Secrets go only where the task spells out the form.
  if (fieldTypes.includes('password') && !includes(verbs, 'change'))
    return !task.verbs.length && [labels, caption].map(allStems).some(mostly);
  // The other words of a task with a known effect name its object: a kettle for the cart is no call for a kettle alert.
  if (task.verbs.length && task.verbs.every(isSpecific)) {
    const requests = task.verbs.flat().some((effect) => REQUESTS.has(effect));
    return requests && !includes(verbs, 'change') && mostly(ownStems(`${name}. ${caption}`));
  }
  // With an unknown verb, "the thread" is too little to go by, but "my address" is not.
  const isTelling = (concept: string) => task.verbs.length || ['ticket', 'coupon', ...SETTINGS].includes(concept);
  if (objects.some((concept) => task.concepts.has(concept) && isTelling(concept))) return true;
  const words = ` ${fold(subject)} `;
  return ownStems(subject).some(inTask) || task.stems.some((stem) => words.includes(stem));
}
