import { UserError } from '../../base/errors.js';
import { isWeb } from '../../base/url.js';

/** Dollars for a million tokens. */
export interface Prices {
  input: number;
  output: number;
}

export interface ModelSettings {
  model: string;
  /** The default is OPENAI_BASE_URL, then OpenAI's. */
  baseUrl?: string;
  /** The default is OPENAI_API_KEY. A local server needs none. */
  apiKey?: string;
  /** Without one, answers last as long as the client. */
  cacheDir?: string;
  /** Answers from the cache alone. */
  offline?: boolean;
  concurrency?: number;
  maxCalls?: number;
  /** In dollars; needs `prices`. */
  maxSpend?: number;
  prices?: Prices;
  /** For one request, the whole answer included. */
  timeoutMs?: number;
  /** For one question, all of its requests included. */
  deadlineMs?: number;
  /** The longest answer, with a reasoning model's thoughts. */
  maxOutputTokens?: number;
  /** Stops the client once so many questions in a row have gone unanswered. */
  stopAfterFailures?: number;
  /** Stops the client, and the requests in flight. */
  signal?: AbortSignal;
}

export const MODEL_DEFAULTS = { concurrency: 8, timeoutMs: 60_000, maxOutputTokens: 2048 } as const;

/** Bytes of outline in one request: with the instructions and the answer, it fits a context of 4,096 tokens. */
export const PART_SIZE = 7000;

/** The client will ask nothing more. Answers so far are in the cache, so the same work can resume. */
export class ModelStopped extends UserError {
  constructor(
    readonly reason: 'cap' | 'offline' | 'server',
    message: string,
  ) {
    super(message);
  }
}

/** Free of credentials, so that it can be printed and stored. The value is never quoted: it may hold a key. */
export function serverUrl({ baseUrl }: ModelSettings): string {
  const url = URL.parse(baseUrl ?? (process.env.OPENAI_BASE_URL || 'https://api.openai.com/v1'));
  if (!url || !isWeb(url) || url.username || url.password || url.search) {
    throw new UserError(
      'The base URL must look like http://localhost:11434/v1, with no password or query. The key goes in OPENAI_API_KEY.',
    );
  }
  return `${url.origin}${url.pathname.replace(/(\/chat\/completions)?\/*$/, '')}`;
}
