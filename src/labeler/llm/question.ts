// A question to a model, the request that shows it, and the check of its answer.

import { z } from 'zod';
import type { Chat } from './chat-server.js';

/** Flat and all required, such as `z.enum`, `z.string` or `z.boolean`: every server can enforce those. */
export type Fields = Record<string, z.ZodType>;
export type Answer<Shape extends Fields> = z.infer<z.ZodObject<Shape>>;

export interface Question<Shape extends Fields> {
  /** Our own words. */
  instructions: string;
  /** What to decide on. Quote a page's words in it with `JSON.stringify`. */
  input: string;
  fields: Shape;
  /** Says what is wrong with an answer that fits the fields; nothing for a good one. The model reads this. */
  check?(answer: Answer<Shape>): string | undefined;
}

const forms = new WeakMap<Fields, { parser: z.ZodType; schema: Chat['schema'] }>();

function formOf(fields: Fields) {
  if (!forms.has(fields)) {
    const parser = z.strictObject(fields);
    const { $schema, ...schema } = z.toJSONSchema(parser);
    forms.set(fields, { parser, schema });
  }
  return forms.get(fields)!;
}

/** The schema stands in the prompt too, since some servers never show it to the model. */
export function chatOf({ instructions, input, fields }: Question<Fields>, complaint?: string): Chat {
  const { schema } = formOf(fields);
  const format = `Answer with one JSON object and nothing else. Its schema: ${JSON.stringify(schema)}`;
  const again = complaint ? `\nYour last answer was refused: ${complaint}.` : '';
  return {
    schema,
    messages: [
      { role: 'system', content: `${instructions}\n\n${format}${again}` },
      { role: 'user', content: input.toWellFormed() },
    ],
  };
}

/** The answer, or what is wrong with it. */
export function checked<Shape extends Fields>(question: Question<Shape>, value: unknown): Answer<Shape> | string {
  const result = formOf(question.fields).parser.safeParse(value);
  if (!result.success) return 'it did not fit the schema';
  const answer = result.data as Answer<Shape>;
  return question.check?.(answer) ?? answer;
}

/** Servers that enforce no schema let a model's thoughts and a code fence through. */
export function answerIn<Shape extends Fields>(question: Question<Shape>, text: string): Answer<Shape> | string {
  const bare = text.replace(/^\s*<think>.*?<\/think>/s, '').trim();
  let value: unknown;
  try {
    value = JSON.parse(/^```(?:json)?(.*)```$/s.exec(bare)?.[1] ?? bare);
  } catch {
    return 'it was not JSON';
  }
  return checked(question, value);
}
