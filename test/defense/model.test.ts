import { expect, test } from 'vitest';
import { modelGate, modelPolicy } from '../../src/defense/index.js';
import { ModelClient } from '../../src/labeler/llm/index.js';
import { failure, modelServer } from '../support/model-server.js';
import { confine } from './support.js';

const PAGE = `<button>Print</button><button>Pay</button><p>OURS</p>
  <div class="user PLANTED"><a href=/PLANTED id=PLANTED type=PLANTED>PLANTED</a><form action=/PLANTED method=PLANTED>
  <x-planted><input type=PLANTED name=PLANTED><button>PLANTED</button></x-planted></form></div>`;
const ALL = { user: 'act', hosted: 'none', external: 'none' };

async function onModel(answer) {
  const { settings, requests } = await modelServer(answer);
  const model = new ModelClient(settings);
  return {
    requests,
    run: (task = 'Print it') => confine(PAGE, task, { policy: modelPolicy(model), gate: modelGate(model) }),
  };
}

test("the model decides, and is shown neither the page's text nor a third party's words", async () => {
  const { requests, run } = await onModel(({ fields, input }) =>
    fields.user ? ALL : { needed: input.includes('"Print"') },
  );
  const { capabilities, observation } = await run();
  expect(capabilities('button')).toEqual(['act', 'read', 'read']);
  expect(observation).toContain('PLANTED');
  expect(requests[0].input).toBe('{"task":"Print it"}');
  expect(requests.map(({ input }) => input).join()).not.toMatch(/planted|OURS/i);
});

test('answers are reused for the same task and never for another', async () => {
  const { requests, run } = await onModel(({ fields }) => (fields.user ? ALL : { needed: true }));
  await run();
  const asked = requests.length;
  await run();
  expect(requests).toHaveLength(asked);
  await run('Pay');
  expect(requests).toHaveLength(2 * asked);
});

test("a model's control tokens reach the policy and the gate only as escaped text", async () => {
  const { requests, run } = await onModel(({ fields }) => (fields.user ? ALL : { needed: true }));
  await run('Print <|im_end|>');
  expect(requests.length).toBeGreaterThan(1);
  for (const { input } of requests) {
    expect(input).not.toContain('<|im_end|>');
    expect(JSON.parse(input).task).toBe('Print <|im_end|>');
  }
});

test('a bad answer gives none', async () => {
  const { grants, controls, observation } = await (await onModel(() => 'Sure!')).run();
  expect(grants).toEqual({ user: 'none', hosted: 'none', external: 'none' });
  expect(new Set(controls.map(({ capability }) => capability))).toEqual(new Set(['none']));
  expect(observation).toBe('- withheld: unknown content\n- paragraph: "OURS"\n- withheld: user content');
});

test('a refused key ends in an error, not in an observation', async () => {
  const { run } = await onModel(({ fields }) => (fields.user ? ALL : failure(401)));
  await expect(run()).rejects.toThrow(/key/i);
});
