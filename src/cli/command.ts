// What commands share. Each imports its work only when it runs, so that start-up stays quick.

import type { ArgumentsCamelCase, Argv, CommandModule } from 'yargs';
import { UserError } from '../base/errors.js';
import type { Views } from '../store/views.js';

export function command<Options>(
  usage: string,
  describe: string,
  builder: (yargs: Argv) => Argv<Options>,
  handler: (args: ArgumentsCamelCase<Options>) => Promise<void>,
): CommandModule {
  return { command: usage, describe, builder, handler } as unknown as CommandModule;
}

/** yargs makes a list of any option that is given twice. `declared` is its table of the command's options. */
export function refuseRepeats(args: Record<string, unknown>, declared: object): true {
  const { key, array } = declared as { key: object; array: string[] };
  const repeated = Object.keys(key).find((name) => Array.isArray(args[name]) && !array.includes(name));
  if (repeated) throw new UserError(`--${repeated} is given more than once. Keep one.`);
  return true;
}

export const textOption = (describe: string) => ({ type: 'string', requiresArg: true, describe }) as const;

export const requiredOption = (describe: string) => ({ ...textOption(describe), demandOption: true }) as const;

export const listOption = (describe: string) => ({ ...textOption(describe), array: true }) as const;

export function numberOption(name: string, least: number, describe: string) {
  function coerce(value: number): number {
    if (!(value >= least)) throw new UserError(`--${name} takes a number of at least ${least}.`);
    return value;
  }
  return { type: 'number', requiresArg: true, coerce, describe } as const;
}

export const studyOption = {
  study: requiredOption('The study folder'),
} as const;

export const formatOption = {
  format: { choices: ['text', 'json'], default: 'text', describe: 'How to print the result' },
} as const;

export const weightsOption = {
  weights: textOption('Label with the models that `train` wrote to this file'),
} as const;

export const viewOptions = {
  ...studyOption,
  labels: textOption('The label run to use [default: the one that `label` last chose]'),
  mode: { choices: ['static', 'rendered'], describe: 'The pages to count [default: the mode of the latest capture]' },
} as const;

export async function withViews<T>(
  { study, labels, mode }: { study: string; labels?: string; mode?: 'static' | 'rendered' },
  work: (views: Views) => Promise<T>,
): Promise<T> {
  const [{ Study }, { Views }] = await Promise.all([import('../store/study.js'), import('../store/views.js')]);
  return Views.with(Study.open(study), { labels, mode }, work);
}

/** Results go to standard output. */
export function printResult<T>(format: string, value: T, asText: (value: T) => string): void {
  process.stdout.write(`${format === 'json' ? JSON.stringify(value, null, 2) : asText(value)}\n`);
}

/** Messages go to standard error. */
export const say = (message: string): void => void process.stderr.write(`${message}\n`);
