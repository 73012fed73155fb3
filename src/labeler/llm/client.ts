// Asks a model flat questions. An answer is checked and cached; a failure gives `undefined`, which must mean least
// privilege to the caller; a fault that asking again cannot mend stops the client.

import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../base/digest.js';
import { AnswerCache } from './answer-cache.js';
import { Budget, type Tokens } from './budget.js';
import { type Chat, ChatServer, type Reply } from './chat-server.js';
import { type Answer, answerIn, chatOf, checked, type Fields, type Question } from './question.js';
import { MODEL_DEFAULTS, type ModelSettings, ModelStopped } from './settings.js';

export interface ModelUsage {
  /** Requests sent, retries included. */
  calls: number;
  /** Questions answered from the cache. */
  cached: number;
  unanswered: number;
  lastProblem: string | undefined;
  tokens: Tokens;
  /** In dollars; 0 without prices. */
  spent: number;
}

/** What a labeler, policy, gate or agent needs of a client. */
export interface Model {
  /** Differs between models and between servers. */
  readonly name: string;
  /** Undefined when no good answer came. Throws `ModelStopped` once nothing more can be asked. */
  ask<Shape extends Fields>(question: Question<Shape>): Promise<Answer<Shape> | undefined>;
}

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 16_000;
const MOST_RETRIES = 7;
const MOST_RETRIES_IF_NEVER_REACHED = 2;
const CHAT_FRAMING_TOKENS = 64;

/** A hash of all that the model is shown. */
export function keyOf(question: Question<Fields>): string {
  const hash = createHash('sha256');
  for (const { content } of chatOf(question).messages) hash.update(`${content.length}:${content}`);
  return hash.digest().toString('base64url', 0, 18);
}

export class ModelClient implements Model {
  readonly name: string;
  /** Safe to print and store. */
  readonly provenance: { model: string; base_url: string };
  readonly settings: Omit<ModelSettings, 'apiKey'>;
  private readonly server: ChatServer;
  private readonly cache: AnswerCache;
  private readonly budget: Budget;
  private readonly stopper = new AbortController();
  private readonly pending = new Map<string, Promise<unknown>>();
  private readonly counts = { cached: 0, unanswered: 0, lastProblem: undefined as string | undefined };
  private failuresInRow = 0;
  private reached = false;
  /** Requests at once: the concurrency, until the server runs out of room for so many. */
  private widest: number;

  constructor({ apiKey, ...settings }: ModelSettings) {
    this.settings = settings;
    this.server = new ChatServer({ ...settings, apiKey });
    this.provenance = { model: settings.model, base_url: this.server.url };
    this.name = `${settings.model.replace(/[^\w.]+/g, '-').slice(-60)}-${digest(settings.model, this.server.url).slice(0, 8)}`;
    this.cache = new AnswerCache(settings.cacheDir && join(settings.cacheDir, `${this.name}.jsonl`));
    this.budget = new Budget(settings, this.stopper.signal);
    this.widest = this.concurrency;
    setMaxListeners(0, this.stopper.signal);
    const { signal } = settings;
    if (signal?.aborted) this.stopper.abort(signal.reason);
    signal?.addEventListener('abort', () => this.stopper.abort(signal.reason), { once: true });
  }

  get concurrency(): number {
    return this.settings.concurrency ?? MODEL_DEFAULTS.concurrency;
  }

  get usage(): ModelUsage {
    const { calls, tokens, spent } = this.budget;
    return { calls, ...this.counts, tokens: { ...tokens }, spent };
  }

  /** The cached answer, if there is one. */
  recall<Shape extends Fields>(question: Question<Shape>, key = keyOf(question)): Answer<Shape> | undefined {
    const stored = this.cache.get(key);
    const answer = stored === undefined ? undefined : checked(question, stored);
    return typeof answer === 'string' ? undefined : answer;
  }

  async ask<Shape extends Fields>(question: Question<Shape>): Promise<Answer<Shape> | undefined> {
    const key = keyOf(question);
    const known = this.recall(question, key);
    if (known) {
      this.counts.cached++;
      return known;
    }
    if (this.settings.offline) {
      throw new ModelStopped('offline', 'The cache lacks an answer that this run needs. Run it without --offline.');
    }
    if (!this.pending.has(key)) {
      const asking = this.askServer(question, key).catch((error) => {
        this.stopper.abort(error);
        throw this.stopper.signal.reason;
      });
      this.pending.set(key, asking);
    }
    await this.pending.get(key)!.finally(() => this.pending.delete(key));
    return this.recall(question, key);
  }

  private async askServer(question: Question<Fields>, key: string): Promise<void> {
    const { timeoutMs = MODEL_DEFAULTS.timeoutMs, deadlineMs = 3 * timeoutMs } = this.settings;
    let leftMs = deadlineMs;
    let complaint: string | undefined;
    for (let retries = 0, faults = 0; ; ) {
      const { reply, tookMs } = await this.send(chatOf(question, complaint), Math.min(timeoutMs, leftMs));
      leftMs -= tookMs;
      if (reply.kind === 'rejected') return this.giveUp(reply.problem);
      if (reply.kind === 'text' || reply.kind === 'bad') {
        const answer = reply.kind === 'text' ? answerIn(question, reply.text) : reply.problem;
        if (typeof answer !== 'string') {
          this.failuresInRow = 0;
          return this.cache.set(key, reply.kind === 'text' ? reply.version : undefined, answer);
        }
        if (complaint || leftMs <= 0) return this.giveUp(`the model's answer was refused, since ${answer}`);
        complaint = answer;
      } else if (reply.kind === 'busy' || reply.kind === 'unreachable') {
        if (!this.reached && reply.kind === 'unreachable' && retries >= MOST_RETRIES_IF_NEVER_REACHED) {
          throw new ModelStopped('server', `Cannot reach ${this.server.url}. Start the server, or check --base-url.`);
        }
        const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** retries++, LONGEST_BACKOFF_MS);
        const waitMs = Math.max(reply.waitMs ?? 0, 0) + backoffMs * (0.5 + Math.random() / 2);
        leftMs -= waitMs;
        // Loading a model can take minutes, so only the deadline ends that wait.
        if (reply.cause !== 'unavailable') faults++;
        if (faults > MOST_RETRIES || leftMs <= 0) return this.giveUp(reply.problem);
        await sleep(waitMs, undefined, { signal: this.stopper.signal });
      }
    }
  }

  private async send(chat: Chat, timeoutMs: number): Promise<{ reply: Reply; tookMs: number }> {
    // No token is shorter than a byte.
    const input = Buffer.byteLength(JSON.stringify(chat)) + CHAT_FRAMING_TOKENS;
    const most = { input, output: this.server.maxOutputTokens };
    const settle = await this.budget.admit(most);
    const { width } = this.budget;

    const began = performance.now();
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, timeoutMs);
    const stopped = this.stopper.signal;
    stopped.addEventListener('abort', abort);
    const reply = await this.server.send(chat, request.signal);
    stopped.removeEventListener('abort', abort);
    clearTimeout(timer);

    if (reply.kind === 'fatal') this.stopper.abort(new ModelStopped('server', reply.problem));
    // Requests go one at a time until the server has taken one, so a wrong key costs a single request.
    if (reply.kind === 'text') this.budget.width = this.widest;
    // Half of the width that it was sent at, so that requests which fail together halve it once.
    if (reply.kind === 'busy' && reply.cause === 'crowded' && width > 1) {
      this.budget.width = this.widest = Math.min(this.widest, Math.ceil(width / 2));
    }
    this.reached ||= reply.kind !== 'unreachable';
    settle(reply.used ?? (this.reached ? most : { input: 0, output: 0 }));
    if (reply.kind !== 'text') stopped.throwIfAborted();
    return { reply, tookMs: performance.now() - began };
  }

  private giveUp(problem: string): void {
    this.counts.unanswered++;
    this.counts.lastProblem = problem;
    if (++this.failuresInRow >= (this.settings.stopAfterFailures ?? Infinity)) {
      throw new ModelStopped('server', `${this.failuresInRow} questions in a row went unanswered: ${problem}.`);
    }
  }
}
