// The options of every command that can use a model.

import { homedir } from 'node:os';
import { join } from 'node:path';
import type { InferredOptionTypes } from 'yargs';
import { UserError } from '../base/errors.js';
import { count, counted } from '../base/format.js';
import { dollars } from '../labeler/llm/budget.js';
import type { ModelClient } from '../labeler/llm/client.js';
import { MODEL_DEFAULTS, type ModelSettings } from '../labeler/llm/settings.js';
import { numberOption, textOption } from './command.js';

const group = 'Model (its key is read from OPENAI_API_KEY):';
const text = (describe: string) => ({ ...textOption(describe), group });
const number = (name: string, least: number, describe: string) => ({ ...numberOption(name, least, describe), group });

const { concurrency, timeoutMs, maxOutputTokens } = MODEL_DEFAULTS;

export const modelOptions = {
  model: text('Use this model of an OpenAI-compatible server'),
  'base-url': text("The server [default: OPENAI_BASE_URL, or OpenAI's]"),
  'model-cache': text('The folder of cached answers [default: in the study, or ~/.cache/prismata]'),
  offline: { type: 'boolean', group, describe: 'Replay cached answers and send nothing' },
  'model-concurrency': number('model-concurrency', 1, `Requests at once [default: ${concurrency}]`),
  'model-timeout': number('model-timeout', 0.01, `Seconds for one request [default: ${timeoutMs / 1000}]`),
  'max-output-tokens': number('max-output-tokens', 1, `The longest answer [default: ${maxOutputTokens}]`),
  'max-calls': number('max-calls', 0, 'Stop after this many requests'),
  'max-spend': number('max-spend', 0, 'Stop before spending more dollars than this'),
  'price-in': number('price-in', 0, 'Dollars for a million input tokens'),
  'price-out': number('price-out', 0, 'Dollars for a million output tokens'),
} as const;

/** A long run stops after this many unanswered questions in a row. */
export const MOST_FAILURES_IN_ROW = 20;

type ModelArguments = InferredOptionTypes<typeof modelOptions> & { study?: string };

/** Refuses any of `options` that was given, since no model was. */
export function refuseWithoutModel(options: object, args: Record<string, unknown>): void {
  const stray = Object.keys(options).find((name) => args[name] !== undefined);
  if (stray) throw new UserError(`--${stray} needs the name of a model: give --model NAME.`);
}

/** The client that the options ask for; undefined without `--model`. */
export async function modelFrom(
  args: ModelArguments,
  more: Partial<ModelSettings> = {},
): Promise<ModelClient | undefined> {
  if (!args.model) {
    refuseWithoutModel(modelOptions, args);
    return undefined;
  }
  const { 'price-in': input, 'price-out': output, 'model-timeout': seconds } = args;
  if ((input === undefined) !== (output === undefined)) throw new UserError('Give both --price-in and --price-out.');
  const home = args.study ?? join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'prismata');
  const { ModelClient } = await import('../labeler/llm/client.js');
  return new ModelClient({
    model: args.model,
    baseUrl: args['base-url'],
    cacheDir: args['model-cache'] ?? join(home, 'model-cache'),
    offline: args.offline,
    concurrency: args['model-concurrency'],
    timeoutMs: seconds && 1000 * seconds,
    maxOutputTokens: args['max-output-tokens'],
    maxCalls: args['max-calls'],
    maxSpend: args['max-spend'],
    prices: input === undefined ? undefined : { input, output: output! },
    ...more,
  });
}

/** One line on what a client has used. */
export function usageText({ usage }: ModelClient): string {
  const { calls, cached, tokens, spent, unanswered, lastProblem } = usage;
  const cost = spent ? `, ${dollars(spent)}` : '';
  const failed = unanswered ? ` ${count(unanswered)} unanswered; the last because ${lastProblem}.` : '';
  return `Model: ${counted(calls, 'request')} (${count(tokens.input)} tokens in, ${count(tokens.output)} out${cost}), ${counted(cached, 'cached answer')}.${failed}`;
}
