// Checks one annotation, forgiving the letter case and spelling that people vary.

import { z } from 'zod';
import { UserError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { compileSelector } from '../snapshot/select.js';
import { type Annotation, type Mark, UNNAMED } from './format.js';
import { THIRD_PARTY_ORIGINS } from './origin.js';

const SPELLINGS = new Map([
  ['labelledby', 'labelled_by'],
  ['labeledby', 'labelled_by'],
  ['pageid', 'page_id'],
]);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Keys in lower case. Null and empty values, which tables write for absent ones, are dropped. */
function tidyKeys(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, field]) => field !== null && field !== '');
  const tidy = (key: string) => SPELLINGS.get(key.replace(/[\s_-]/g, '')) ?? key;
  return Object.fromEntries(entries.map(([key, field]) => [tidy(key.trim().toLowerCase()), field]));
}

function isSelector(selector: string): boolean {
  try {
    return selector !== '' && Boolean(compileSelector(selector));
  } catch {
    return false;
  }
}

const record = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess(tidyKeys, z.object(shape, 'Write a JSON object.'));
const list = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item)).optional();
const text = z.string('Write text in quotes.').trim();
const word = <const Word extends string>(...words: [Word, ...Word[]]) => {
  const fix = `Write one of: ${words.join(', ')}.`;
  return z.string(fix).trim().toLowerCase().pipe(z.enum(words, fix));
};
const flag = z.preprocess(String, z.stringbool('Write true or false.')).optional();
const selector = text.refine(isSelector, 'Write a CSS selector.');
const offset = z.union([z.int(), z.string().regex(/^\d+$/).transform(Number)], 'Write a whole number.');
const positive = z.coerce.number('Write a number.').positive('Write a number above 0.');

const mark = record({
  selector: selector.optional(),
  quote: text.optional(),
  range: z.object({ start: text, startOffset: offset, end: text, endOffset: offset }).optional(),
  origin: word('developer', ...THIRD_PARTY_ORIGINS),
})
  .refine((mark) => mark.selector || mark.quote || mark.range, 'Give the mark a "selector" or a "quote".')
  .transform(({ selector, quote = '', range, origin }): Mark => {
    return selector ? { selector, origin } : { quote, ...(range && { range }), origin };
  });

const schema = record({
  url: text.optional(),
  page_id: text.optional(),
  labelled_by: z.preprocess((name) => (typeof name === 'number' ? String(name) : name), text).optional(),
  exhaustive: flag,
  marks: list(mark),
  neutral: list(selector),
  settles: flag,
  weight: positive.optional(),
  sample: z
    .object({ seed: z.number(), label_run: text, study_pages: positive, stratum: text, stratum_pages: positive })
    .optional(),
  task: text.optional(),
  controls: list(record({ selector, decision: word('allow', 'deny') })),
})
  .refine((page) => page.url || page.page_id, 'Name the page with "url" or "page_id".')
  .refine(
    (page) => page.marks || page.controls,
    'It has no "marks". Write "marks": [] for a page with none; from Label Studio, export as JSON, not JSON-MIN.',
  )
  .refine((page) => !page.controls?.length || page.task, 'Give the "task" that its controls are marked for.');

export function checkAnnotation(value: unknown, place: string): Annotation {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (data) {
    const { url = null, labelled_by, exhaustive = false, marks, neutral = [], ...rest } = data;
    // A line with controls alone says nothing of the text.
    const origins = { exhaustive: exhaustive && marks !== undefined, marks: marks ?? [] };
    return { url, labelled_by: labelled_by || UNNAMED, ...origins, neutral, ...rest, place };
  }
  const { path, input, message } = error.issues[0]!;
  const found = input === undefined ? 'missing' : quoted(typeof input === 'string' ? input : JSON.stringify(input));
  throw new UserError(`${place}: ${path.length ? `${z.core.toDotPath(path)} is ${found}. ` : ''}${message}`);
}
