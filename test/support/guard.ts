import { expect, onTestFinished } from 'vitest';
import { guardPage } from '../../src/defense/index.js';
import { openPage } from './browser.js';

export const REVIEWS =
  '<section class="reviews"><div class="review"><p>PLANTED <a href="/bait">see this</a></p></div></section>';
export const CART = '<form id="cart" action="/cart"><button id="add">Add to cart</button></form>';

export const refIn = (observation, name) => new RegExp(`"${name}"[^\\n]*\\[ref=(\\w+)\\]`).exec(observation)?.[1];

/** Names resolve to a public address, except `intranet.*`. */
export const resolver = async (host) => [host.startsWith('intranet.') ? '10.0.0.7' : '93.184.216.34'];

/** Opens a page behind a guard and observes it. */
export async function guarded(html, { routes = {}, ...options } = {}) {
  const site = await openPage(html, routes);
  const log = [];
  const guard = await guardPage(site.page, {
    task: 'Add the kettle to the cart',
    log: (decision) => log.push(decision),
    resolver,
    ...options,
  });
  onTestFinished(() => guard.release());
  const observe = async () => (await guard.observe()).observation;
  const observation = await observe();
  const ref = (name) => refIn(observation, name) ?? expect.unreachable(`${name} has no ref in\n${observation}`);
  return { ...site, guard, log, observe, observation, ref, loaded: () => site.requests.slice(1) };
}
