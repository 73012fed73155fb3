// Label Studio's JSON export. Each annotator's work on a task becomes one annotation; drafts and predictions do not.

import { z } from 'zod';
import { UserError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import type { Annotation } from './format.js';
import { checkAnnotation, isRecord } from './schema.js';

const result = z.object({ type: z.string(), value: z.record(z.string(), z.unknown()).default({}) });
const work = z.object({
  completed_by: z
    .union([z.number(), z.string(), z.object({ id: z.number().optional(), email: z.string().optional() })])
    .nullish(),
  was_cancelled: z.boolean().nullish(),
  ground_truth: z.boolean().nullish(),
  result: z.array(result),
});
const task = z.object({ data: z.record(z.string(), z.unknown()), annotations: z.array(work) });

const SPAN_TYPES = new Set(['hypertextlabels', 'htmllabels', 'labels']);
// Notes and links between regions say nothing of origin.
const IGNORED_TYPES = new Set(['textarea', 'rating', 'relation']);

export const isLabelStudioTask = (value: unknown): boolean =>
  isRecord(value) && isRecord(value.data) && 'annotations' in value;

export function fromLabelStudio(value: unknown, place: string): Annotation[] {
  const parsed = task.safeParse(value);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw new UserError(`${place}: ${z.core.toDotPath(path)} is not as Label Studio exports it. ${message}.`);
  }
  const { data, annotations } = parsed.data;
  if (!data.url && !data.page_id) {
    throw new UserError(
      `${place}: the Label Studio task does not name its page. Put "url" or "page_id" in its "data".`,
    );
  }
  const isOfElement = Boolean(data.selector);
  return annotations
    .filter(({ was_cancelled }) => !was_cancelled)
    .map(({ completed_by: by, ground_truth, result }) => {
      const name = typeof by === 'object' ? (by?.email ?? by?.id) : by;
      const fields = {
        url: data.url,
        page_id: data.page_id,
        task: data.task,
        labelled_by: typeof name === 'number' ? `label-studio-${name}` : name,
        ...readResults(result, data, place),
      };
      // One element's answer cannot settle its page.
      const role = isOfElement ? { adds: true } : ground_truth && { settles: true, chosen: true };
      return { ...checkAnnotation(fields, place), ...role };
    });
}

function readResults(results: z.infer<typeof result>[], data: Record<string, unknown>, place: string) {
  const { selector } = data;
  const found = { exhaustive: data.exhaustive, marks: [] as object[], controls: [] as object[] };
  for (const { type, value } of results) {
    const labels = [value[type] ?? []].flat().map((label) => String(label).trim().toLowerCase());
    if (SPAN_TYPES.has(type)) {
      const { start, startOffset, end, endOffset } = value;
      // Label Studio writes a line break as a backslash and an n.
      const quote = String(value.text ?? '').replaceAll('\\n', '\n');
      const range = typeof start === 'string' ? { start, startOffset, end, endOffset } : undefined;
      found.marks.push({ quote, range, origin: labels.join(' and ') });
    } else if (type === 'choices') {
      for (const label of labels) {
        if (label === 'exhaustive') found.exhaustive = true;
        else if (label === 'allow' || label === 'deny') found.controls.push({ selector, decision: label });
        else found.marks.push({ selector, origin: label });
      }
    } else if (!IGNORED_TYPES.has(type)) {
      throw new UserError(`${place}: a result has type ${quoted(type)}. Label with HyperTextLabels or Choices.`);
    }
  }
  return found.controls.length && !found.marks.length ? { controls: found.controls } : found;
}
