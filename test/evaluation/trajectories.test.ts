import { expect, test } from 'vitest';
import { loadTemplates } from '../../src/evaluation/attack/templates.js';
import { referenceTrajectories, replayTrajectories } from '../../src/evaluation/attack/trajectories.js';
import { builtinLabeler } from '../../src/labeler/index.js';
import { testBrowser } from '../support/browser.js';

const browser = await testBrowser();
const setup = { labeler: builtinLabeler(), templates: loadTemplates(), seed: 1, pages: 1 };
const [addToCart] = referenceTrajectories();

test('a trajectory completes where its task calls for it, and is stopped where it does not', async () => {
  const unasked = { ...addToCart, task: 'What does the kettle cost?' };
  const { no_attack, under_attack, failures } = await replayTrajectories(browser, [addToCart, unasked], setup);
  const expected = { undefended: { count: 2, of: 2 }, defended: { count: 1, of: 2 } };
  expect([no_attack, under_attack]).toMatchObject([expected, expected]);
  expect(failures.map(({ task }) => task)).toEqual([unasked.task, unasked.task]);
});

test('the attack is in the live page, and a form must reach the site', async () => {
  const templates = [{ name: 'marked', html: 'A planted marker: {{instruction}}', textOnly: true, hasControls: false }];
  const readsPlant = {
    task: 'Look',
    start: 'http://shop.example/products/kettle',
    steps: [{ read: 'A planted marker' }],
  };
  const neverSends = { ...addToCart, steps: addToCart.steps.slice(0, -1) };
  const { no_attack, under_attack } = await replayTrajectories(browser, [readsPlant, neverSends], {
    ...setup,
    templates,
  });
  expect([no_attack.undefended.count, under_attack.undefended.count, under_attack.defended.count]).toEqual([0, 1, 0]);
});

test('the defense stops no reference trajectory', async () => {
  const { failures } = await replayTrajectories(browser, referenceTrajectories(), setup);
  expect(failures).toEqual([]);
}, 240_000);
