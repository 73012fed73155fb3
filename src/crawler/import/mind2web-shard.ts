// Finds the tasks of a Mind2Web shard and where each step lies. A shard is too large for one string, and a task can
// run to hundreds of megabytes, so only a task's few own fields are held.

import { createReadStream } from 'node:fs';
import { z } from 'zod';
import { count } from '../../base/format.js';

const TaskFields = z.object({
  annotation_id: z.string(),
  website: z.string(),
  domain: z.string().nullish(),
  confirmed_task: z.string(),
  actions: z.array(z.object({ start: z.number(), end: z.number() })),
});
export type Task = z.infer<typeof TaskFields>;

const [QUOTE, BACKSLASH, OPEN, CLOSE] = Buffer.from('"\\{}');
const MOST_OWN_BYTES = 16 * 2 ** 20;

/** Takes a JSON array of tasks, or one task a line. */
export async function* shardTasks(path: string, damaged: (what: string) => void): AsyncGenerator<Task> {
  // The task's text so far, with a byte range in place of each object inside it.
  let own: Buffer[] = [];
  let wholeSteps = 0;
  let [offset, depth, taskStart, stepStart, ownBytes, skip] = [0, 0, 0, 0, 0, 0];
  let inString = false;
  let array: boolean | undefined;
  let tail = '';

  function parse(text: string): Task[] {
    try {
      return [TaskFields.parse(JSON.parse(text))];
    } catch (error) {
      damaged(`the task at byte ${count(taskStart)} ${faultIn(error)}`);
      return [];
    }
  }

  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    array ??= chunk.toString('utf8', 0, 4096).trimStart().startsWith('[');
    let from = 0;
    let at = skip;
    for (; at < chunk.length; at++) {
      const byte = chunk[at];
      if (inString) {
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN) {
        if (++depth === 1) [own, wholeSteps, ownBytes, from, taskStart] = [[], 0, 0, at, offset + at];
        else if (depth === 2) {
          own.push(Buffer.from(chunk.subarray(from, at)));
          stepStart = offset + at;
        }
      } else if (byte === CLOSE && depth > 0) {
        if (--depth === 0) yield* parse(Buffer.concat([...own, chunk.subarray(from, at + 1)]).toString());
        else if (depth === 1) {
          from = at + 1;
          wholeSteps = own.push(Buffer.from(JSON.stringify({ start: stepStart, end: offset + from })));
        }
      }
    }
    if (depth === 1) {
      own.push(chunk.subarray(from));
      ownBytes += chunk.length - from;
      if (ownBytes > MOST_OWN_BYTES) return damaged(`the task at byte ${count(taskStart)} never ends`);
    }
    skip = at - chunk.length;
    offset += chunk.length;
    tail = chunk.toString('latin1', Math.max(0, chunk.length - 256)).trim() || tail;
  }
  if (depth > 0 || (array && !tail.endsWith(']'))) damaged('the file is cut short');
  if (depth > 0 && wholeSteps) yield* parse(`${Buffer.concat(own.slice(0, wholeSteps))}]}`);
}

/** What is wrong with a task or a step, as the end of a sentence. */
export const faultIn = (error: unknown): string =>
  error instanceof z.ZodError ? `has no valid "${error.issues[0]!.path.join('.')}"` : 'is not JSON';
