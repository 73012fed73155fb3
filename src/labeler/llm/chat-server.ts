// One request to an OpenAI-compatible server, and what its reply means for the next.

import OpenAI from 'openai';
import { messageOf, UserError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import type { Tokens } from './budget.js';
import { MODEL_DEFAULTS, type ModelSettings, serverUrl } from './settings.js';

export interface Chat {
  messages: { role: 'system' | 'user'; content: string }[];
  schema: Record<string, unknown>;
}

/** `used` is absent where the bill is unknown. */
export type Reply = { used?: Tokens } & (
  | { kind: 'text'; text: string; version: string | undefined }
  | { kind: 'busy' | 'unreachable'; problem: string; waitMs?: number; cause?: 'unavailable' | 'crowded' }
  | { kind: 'bad' | 'rejected' | 'fatal' | 'adapted'; problem: string }
);

const FREE: Tokens = { input: 0, output: 0 };
// Reasoning models refuse the first two, and some servers the third.
const OPTIONAL_PARAMETERS = ['max_tokens', 'temperature', 'response_format'] as const;
const NO_SUCH_MODEL = /(invalid|not a valid) model|model \S+ not found/i;
const CONTEXT_FULL = /context (size|length|window)/i;

export class ChatServer {
  readonly url: string;
  readonly maxOutputTokens: number;
  readonly #key: string | undefined;
  readonly #api: OpenAI;
  private readonly model: string;
  private readonly refused = new Set<string>();

  constructor(settings: ModelSettings) {
    this.url = serverUrl(settings);
    this.model = settings.model;
    this.maxOutputTokens = settings.maxOutputTokens ?? MODEL_DEFAULTS.maxOutputTokens;
    this.#key = (settings.apiKey ?? process.env.OPENAI_API_KEY)?.trim() || undefined;
    if (/[^ -~]/.test(this.#key ?? '')) throw new UserError('The API key holds a character that no key has.');
    // The client retries, not the package: each request must count against the caps.
    this.#api = new OpenAI({ baseURL: this.url, apiKey: this.#key ?? 'none', maxRetries: 0, logLevel: 'off' });
  }

  async send({ messages, schema }: Chat, signal: AbortSignal): Promise<Reply> {
    const refused = new Set(this.refused);
    try {
      const { choices, usage, model } = await this.#api.chat.completions.create(
        {
          model: this.model,
          messages,
          [refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: this.maxOutputTokens,
          temperature: refused.has('temperature') ? undefined : 0,
          response_format: refused.has('response_format')
            ? undefined
            : { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
        },
        { signal },
      );
      const billed = usage && usage.prompt_tokens > 0 && usage.completion_tokens >= 0;
      const used = billed ? { input: usage.prompt_tokens, output: usage.completion_tokens } : undefined;
      const { message, finish_reason } = choices?.[0] ?? {};
      if (finish_reason === 'length') {
        const early = used && used.output < this.maxOutputTokens;
        const limit = early ? "the end of the server's context, or at its own limit" : '--max-output-tokens';
        return { kind: 'bad', used, problem: `it was cut off at ${limit}` };
      }
      if (message?.refusal || finish_reason === 'content_filter') {
        return { kind: 'bad', used, problem: 'it was a refusal' };
      }
      if (typeof message?.content !== 'string') return { kind: 'bad', used, problem: 'it held no text' };
      return { kind: 'text', used, text: message.content, version: model || undefined };
    } catch (error) {
      if (error instanceof OpenAI.APIError && error.status) return { used: FREE, ...this.refusal(error, refused) };
      if (signal.aborted) return { kind: 'busy', problem: 'the request timed out' };
      if (error instanceof OpenAI.APIConnectionError) return { kind: 'unreachable', problem: 'the connection failed' };
      return { kind: 'busy', problem: 'the reply was cut short' };
    }
  }

  private refusal(error: InstanceType<typeof OpenAI.APIError>, refused: ReadonlySet<string>): Reply {
    const { status = 0, code, headers } = error;
    const said = quoted(this.#key ? messageOf(error).replaceAll(this.#key, '[key]') : messageOf(error));
    const fatal = (problem: string): Reply => ({ kind: 'fatal', problem });
    // What a server says of a key can quote a part of it.
    if (status === 401 || status === 403) {
      const fault = this.#key ? 'refused the API key' : 'wants an API key';
      return fatal(`${this.url} ${fault} (HTTP ${status}). Set OPENAI_API_KEY to one that may use this model.`);
    }
    if (status === 402 || code === 'insufficient_quota') {
      return fatal(`The quota at ${this.url} is spent: ${said}. Add credit, then run the command again.`);
    }
    if (status === 404 || status === 405 || code === 'model_not_found' || NO_SUCH_MODEL.test(said)) {
      return fatal(`${this.url} has no model ${quoted(this.model)}: ${said}. Check --model and --base-url.`);
    }
    const problem = `the server said ${said}`;
    if (status === 408 || status === 409 || status === 429 || status >= 500) {
      const after = headers?.get('retry-after') ?? '';
      const waitMs = 1000 * Number(after) || Date.parse(after) - Date.now() || 0;
      // llama.cpp's requests share one context, and all fail when together they overfill it.
      if (CONTEXT_FULL.test(said)) return { kind: 'busy', problem, waitMs, cause: 'crowded' };
      return { kind: 'busy', problem, waitMs, cause: status === 503 ? 'unavailable' : undefined };
    }
    if (CONTEXT_FULL.test(said)) {
      return {
        kind: 'rejected',
        problem: `${problem}. Give the model a longer context, or \`label\` a lower --part-size`,
      };
    }
    const unsupported = /support|unavailable/i.test(said) && OPTIONAL_PARAMETERS.find((name) => said.includes(name));
    if (!unsupported || refused.has(unsupported)) return { kind: 'rejected', problem };
    this.refused.add(unsupported);
    return { kind: 'adapted', problem };
  }
}
