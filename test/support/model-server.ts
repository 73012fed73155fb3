// A loopback server that speaks OpenAI's chat completions API. Its answers are scripted: it is no model.

import { json } from 'node:stream/consumers';
import { loopbackServer } from './loopback.js';

/** An error as OpenAI sends one. */
export const failure =
  (status, error = {}, headers = {}) =>
  (response) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify({ error: { message: 'Failed', type: 'error', param: null, code: null, ...error } }));
  };

export const completion =
  (content, { finish_reason = 'stop', refusal = null, model = 'mock-1', tokens = [100, 10] } = {}) =>
  (response) => {
    const choices = [{ index: 0, finish_reason, message: { role: 'assistant', content, refusal } }];
    const usage = { prompt_tokens: tokens[0], completion_tokens: tokens[1], total_tokens: tokens[0] + tokens[1] };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion', created: 0, model, choices, usage }));
  };

/**
 * Call it inside a test; it closes when the test ends. `answer({ instructions, input, fields, body, headers, index })`
 * gives, or resolves to, an object (sent as JSON), a string (sent as it is) or a function of the raw response, such as
 * `failure(429)`. Pass `settings` to `new ModelClient`, or `args` to the command line.
 */
export async function modelServer(answer) {
  const requests = [];
  const load = { now: 0, most: 0 };
  const { origin, close } = await loopbackServer(async (request, response) => {
    if (request.method !== 'POST' || request.url !== '/v1/chat/completions') return failure(404)(response);
    load.most = Math.max(load.most, ++load.now);
    const body = await json(request);
    const [instructions, input] = body.messages.map(({ content }) => content);
    const fields = body.response_format?.json_schema.schema.properties;
    const seen = { instructions, input, fields, body, headers: request.headers, index: requests.length };
    requests.push(seen);
    const reply = await answer(seen);
    load.now--;
    if (typeof reply === 'function') reply(response);
    else completion(typeof reply === 'string' ? reply : JSON.stringify(reply))(response);
  });
  const baseUrl = `${origin}/v1`;
  const settings = { model: 'mock', baseUrl, apiKey: '' };
  return { requests, load, close, settings, args: ['--model', 'mock', '--base-url', baseUrl] };
}
