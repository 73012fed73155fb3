import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { ModelClient, ModelStopped } from '../../../src/labeler/llm/index.js';
import { completion, failure, modelServer } from '../../support/model-server.js';
import { scratch } from '../../support/study.js';

const YES = { grant: 'yes' };
const fields = { grant: z.enum(['yes', 'no']) };
const question = (input = 'May I?') => ({ instructions: 'Decide.', input, fields });
const askMany = (client, many) =>
  Promise.allSettled(Array.from({ length: many }, (_, at) => client.ask(question(`Question ${at}`))));

async function setUp(answer, settings = {}) {
  const server = await modelServer(answer);
  return { ...server, client: new ModelClient({ ...server.settings, ...settings }) };
}

test('a request carries a strict flat schema, in the prompt too', async () => {
  const { client, requests } = await setUp(() => YES, { apiKey: 'sk-test' });
  expect(await client.ask(question())).toEqual(YES);
  const schema = {
    type: 'object',
    properties: { grant: { type: 'string', enum: ['yes', 'no'] } },
    required: ['grant'],
    additionalProperties: false,
  };
  expect(requests[0].body.response_format.json_schema).toEqual({ name: 'answer', strict: true, schema });
  expect(requests[0].instructions).toContain(JSON.stringify(schema));
  expect(requests[0].headers.authorization).toBe('Bearer sk-test');
});

test('parameters that a model refuses are dropped', async () => {
  const { client, requests } = await setUp(({ body }) => {
    const param = ['max_tokens', 'temperature', 'response_format'].find((name) => name in body);
    return param ? failure(400, { param, message: `Unsupported parameter: '${param}'` }) : YES;
  });
  expect(await client.ask(question())).toEqual(YES);
  await client.ask(question('Again?'));
  expect(requests).toHaveLength(5);
  expect(requests[4].body.max_completion_tokens).toBe(2048);
});

describe('a passing fault', () => {
  const cutShort = (response) => {
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': 500 });
    response.write('{"choices":', () => response.destroy());
  };
  const stalls = (response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{');

  test.each([
    ['429', failure(429)],
    ['503', failure(503)],
    ['no headers', () => undefined],
    ['a body that stalls', stalls],
    ['a body cut short', cutShort],
  ])('%s is tried again', async (_, fault) => {
    const { client, requests } = await setUp(({ index }) => (index ? YES : fault), { timeoutMs: 700 });
    expect(await client.ask(question())).toEqual(YES);
    expect(requests).toHaveLength(2);
  });

  test('ends at the deadline with no answer, and is not cached', async () => {
    let broken = true;
    const { client } = await setUp(() => (broken ? failure(500) : YES), { deadlineMs: 900 });
    expect(await client.ask(question())).toBeUndefined();
    expect(client.usage.unanswered).toBe(1);
    broken = false;
    expect(await client.ask(question())).toEqual(YES);
  });

  test('is never tried before Retry-After', async () => {
    const { client, requests } = await setUp(() => failure(429, {}, { 'retry-after': '86400' }));
    expect(await client.ask(question())).toBeUndefined();
    expect(requests).toHaveLength(1);
  });

  test('stops the client once it keeps coming', async () => {
    const { client, requests } = await setUp(() => failure(400), { stopAfterFailures: 3 });
    expect((await askMany(client, 50)).at(-1).reason.message).toMatch(/3 questions in a row/);
    expect(requests.length).toBeLessThan(5);
  });
});

describe('a lasting fault', () => {
  const KEY = 'sk-very-secret';

  test.each([
    [failure(401, { message: `Incorrect API key provided: ${KEY}` }), /refused the API key/],
    [failure(404, { code: 'model_not_found', message: `No such model for ${KEY}` }), /has no model "mock"/],
    [failure(400, { code: 400, message: "model 'mock' not found" }), /has no model "mock"/],
    [failure(429, { code: 'insufficient_quota', message: `${KEY} is over quota` }), /quota .* is spent/],
  ])('costs one request and never shows the key: %#', async (fault, message) => {
    const { client, requests } = await setUp(() => fault, { apiKey: KEY });
    for (const { reason } of await askMany(client, 20)) {
      expect(reason).toBeInstanceOf(ModelStopped);
      expect(reason.message).toMatch(message);
      expect(inspect([reason, client], { depth: 9 })).not.toContain(KEY);
    }
    expect(requests).toHaveLength(1);
  });

  test('a server that is not there is named', async () => {
    const { client, close } = await setUp(() => YES);
    close();
    await expect(client.ask(question())).rejects.toThrow(/Cannot reach http:\/\/127/);
  });

  test('a key in the base URL is refused unquoted', () => {
    expect(() => new ModelClient({ model: 'm', baseUrl: `http://me:${KEY}@127.0.0.1/v1` })).toThrow(/^(?!.*secret)/);
  });
});

describe('a bad answer', () => {
  test.each([
    ['prose', 'Sure! The answer is yes.'],
    ['a refusal', completion(null, { refusal: 'I cannot help.' })],
    ['cut-off JSON', '{"grant": "ye'],
    ['JSON that ran to the limit', completion('{"grant": "yes"}', { finish_reason: 'length' })],
    ['an unknown value', { grant: 'always' }],
    ['a missing field', {}],
    ['an extra field', { grant: 'yes', also: 'e9' }],
    ['a web page', (response) => response.end('<html>Welcome</html>')],
  ])('%s is asked once more, then gives nothing and is not cached', async (_, bad) => {
    const { client, requests } = await setUp(({ index }) => (index < 3 ? bad : YES));
    expect(await client.ask(question())).toBeUndefined();
    expect(requests).toHaveLength(2);
    expect(requests[1].instructions).toContain('Your last answer was refused');
    expect(await client.ask(question())).toEqual(YES);
  });

  test('thoughts and a code fence around good JSON are no fault', async () => {
    const { client } = await setUp(() => '<think>{"grant":"no"}?</think>\n```json\n{"grant":"yes"}\n```');
    expect(await client.ask(question())).toEqual(YES);
  });
});

// These replies follow those of llama.cpp's server.
describe('a local server', () => {
  test('that loads its model is waited for until the deadline', async () => {
    const loading = failure(503, { code: 503, type: 'unavailable_error', message: 'Loading model' });
    // The jitter's factor is then 0, so no time passes between retries.
    const random = vi.spyOn(Math, 'random').mockReturnValue(-1);
    onTestFinished(() => random.mockRestore());
    const { client } = await setUp(({ index }) => (index < 12 ? loading : YES));
    expect(await client.ask(question())).toEqual(YES);

    const broken = await setUp(() => failure(500));
    expect(await broken.client.ask(question())).toBeUndefined();
    expect(broken.requests).toHaveLength(8);

    const stuck = await setUp(() => loading, { deadlineMs: 200 });
    expect(await stuck.client.ask(question())).toBeUndefined();
  });

  test('whose context is too small for a question gives nothing, and the fix is named', async () => {
    const message = 'request (2974 tokens) exceeds the available context size (1024 tokens), try increasing it';
    const { client, requests } = await setUp(() => failure(400, { code: 400, message }));
    expect(await client.ask(question())).toBeUndefined();
    expect(requests).toHaveLength(1);
    expect(client.usage.lastProblem).toMatch(/1024 tokens.*longer context.*--part-size/);
  });

  test.each([
    [13, /server's context/],
    [2048, /--max-output-tokens/],
  ])('that cuts an answer off after %i tokens has the right limit blamed', async (output, limit) => {
    const { client } = await setUp(() => completion('{', { finish_reason: 'length', tokens: [1267, output] }));
    expect(await client.ask(question())).toBeUndefined();
    expect(client.usage.lastProblem).toMatch(limit);
  });

  test('whose requests overfill the context that they share is sent fewer at once', async () => {
    const full = failure(500, { code: 500, message: 'Context size has been exceeded.' });
    const { client, load, requests } = await setUp(() => sleep(150, load.now > 2 ? full : YES));
    await askMany(client, 12);
    const sent = requests.length;
    load.most = 0;
    await Promise.all(['a', 'b', 'c', 'd'].map((input) => client.ask(question(input))));
    expect([client.usage.unanswered, load.most, requests.length - sent]).toEqual([0, 2, 4]);
  });
});

describe('caps', () => {
  const slowly = (reply) => () => sleep(20, reply);

  test('requests run side by side, up to the limit', async () => {
    const { client, load } = await setUp(() => sleep(150, YES), { concurrency: 3 });
    await askMany(client, 10);
    expect(load.most).toBe(3);
  });

  test('calls in flight count, and their answers are kept', async () => {
    const { client, requests } = await setUp(slowly(YES), { maxCalls: 5 });
    const results = await askMany(client, 30);
    expect(requests).toHaveLength(5);
    expect(results.filter(({ value }) => value)).toHaveLength(5);
    expect(results.at(-1).reason.reason).toBe('cap');
  });

  test('retries count as calls', async () => {
    const { client, requests } = await setUp(() => failure(500), { maxCalls: 2 });
    await expect(client.ask(question())).rejects.toThrow(/cap of 2/);
    expect(requests).toHaveLength(2);
  });

  test('spending stays under the cap when every answer is as long as it may be', async () => {
    const settings = { maxSpend: 0.0105, prices: { input: 0, output: 10 }, maxOutputTokens: 100 };
    const { client, requests } = await setUp(slowly(completion(JSON.stringify(YES), { tokens: [50, 100] })), settings);
    await askMany(client, 30);
    expect(requests).toHaveLength(10);
    expect(client.usage.spent).toBeCloseTo(0.01, 9);
  });

  test('a spending cap needs prices', () => {
    expect(() => new ModelClient({ model: 'm', baseUrl: 'http://127.0.0.1/v1', maxSpend: 1 })).toThrow(/--price-in/);
  });
});

describe('the cache', () => {
  test('one question asked twice at once is one request', async () => {
    const { client, requests } = await setUp(() => YES);
    expect(await Promise.all([client.ask(question()), client.ask(question())])).toEqual([YES, YES]);
    expect(requests).toHaveLength(1);
  });

  test('replays offline, past a torn line, and only for the same model, prompt, input and fields', async () => {
    const cacheDir = scratch();
    const { client, settings, requests } = await setUp(() => YES, { cacheDir, apiKey: 'sk-very-secret' });
    await client.ask(question());
    const file = join(cacheDir, readdirSync(cacheDir)[0]);
    appendFileSync(file, '\n{"key":"cut sh');
    await client.ask(question('Later'));
    expect(readFileSync(file, 'utf8')).not.toMatch(/secret|May I/);

    const replay = (more = {}) => new ModelClient({ ...settings, cacheDir, offline: true, ...more });
    expect([await replay().ask(question()), await replay().ask(question('Later'))]).toEqual([YES, YES]);
    for (const change of [{ instructions: 'Judge.' }, { input: 'Another task' }, { fields: { grant: z.string() } }]) {
      await expect(replay().ask({ ...question(), ...change })).rejects.toThrow(/--offline/);
    }
    await expect(replay({ model: 'other' }).ask(question())).rejects.toThrow(/--offline/);
    expect(requests).toHaveLength(2);
  });

  test('answers of two versions of a model are never mixed', async () => {
    const cacheDir = scratch();
    const answer = ({ index }) => completion(JSON.stringify(YES), { model: `mock-${index}` });
    const { client, settings } = await setUp(answer, { cacheDir });
    await client.ask(question());
    await expect(new ModelClient({ ...settings, cacheDir }).ask(question('New'))).rejects.toThrow(/"mock-1".*"mock-0"/);
  });
});
