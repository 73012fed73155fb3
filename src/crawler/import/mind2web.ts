// Each step of a Mind2Web task is one rendered page, with the task and the element that a person acted on.

import { open } from 'node:fs/promises';
import { z } from 'zod';
import { digest } from '../../base/digest.js';
import { count } from '../../base/format.js';
import { quoted } from '../../base/text.js';
import { MAX_PAGE_BYTES, PageLimitError } from '../../snapshot/model.js';
import type { Capture } from '../../store/capture.js';
import type { InputFile } from './files.js';
import { mind2webTree } from './mind2web-page.js';
import { faultIn, shardTasks, type Task } from './mind2web-shard.js';
import { treeBody } from './serialised-tree.js';

// Two copies of the page, and its candidates.
const MOST_STEP_BYTES = 5 * MAX_PAGE_BYTES;

/** Copies of the data set hold some objects as JSON text. */
const embedded = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (typeof value === 'string' ? JSON.parse(value) : value), schema);

const Step = z.object({
  action_uid: z.string(),
  raw_html: z.string().min(1),
  operation: embedded(z.object({ op: z.string(), value: z.string().nullish() })),
  pos_candidates: z
    .array(embedded(z.object({ backend_node_id: z.coerce.string(), is_original_target: z.boolean().nullish() })))
    .default([]),
});

const stepKey = (task: Task, step: number): string => `mind2web:${task.annotation_id}:${step}`;

/** The keys of `size` steps, drawn evenly from all shards. The draw does not depend on the order of the files. */
export async function sampleSteps(files: InputFile[], size: number, seed: number): Promise<Set<string>> {
  const lots = new Map<string, string>();
  for (const { path } of files) {
    for await (const task of shardTasks(path, () => undefined)) {
      for (const step of task.actions.keys()) lots.set(digest(String(seed), stepKey(task, step)), stepKey(task, step));
    }
  }
  return new Set(
    [...lots.keys()]
      .sort()
      .slice(0, size)
      .map((lot) => lots.get(lot)!),
  );
}

export async function* mind2webPages(
  file: InputFile,
  wanted: (key: string) => boolean,
  damaged: (what: string) => void,
): AsyncGenerator<Capture> {
  const shard = await open(file.path);
  try {
    for await (const task of shardTasks(file.path, damaged)) {
      for (const [step, { start, end }] of task.actions.entries()) {
        const key = stepKey(task, step);
        if (!wanted(key)) continue;
        const page = {
          url: null,
          key,
          site: task.website,
          category: task.domain ?? undefined,
          mode: 'rendered',
          source: 'mind2web',
          capturedAt: file.modified,
        } as const;
        if (end - start > MOST_STEP_BYTES) {
          yield { ...page, outcome: 'too_large', reason: `The step has ${count(end - start)} bytes.` };
          continue;
        }
        const { buffer } = await shard.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
        let content: Content;
        try {
          content = contentOf(task, step, buffer.toString());
        } catch (error) {
          if (error instanceof PageLimitError) content = { outcome: error.outcome, reason: error.message };
          else {
            damaged(`step ${step} of task ${quoted(task.annotation_id)} ${faultIn(error)}`);
            content = { outcome: 'unreadable', reason: `The step ${faultIn(error)}.` };
          }
        }
        yield { ...page, ...content };
      }
    }
  } finally {
    await shard.close();
  }
}

type Content = Pick<Capture, 'outcome' | 'reason' | 'body' | 'details'>;

function contentOf(task: Task, step: number, json: string): Content {
  const { action_uid, raw_html, operation, pos_candidates } = Step.parse(JSON.parse(json));
  if (raw_html.length > MAX_PAGE_BYTES)
    throw new PageLimitError('too_large', `The page is over ${MAX_PAGE_BYTES / 2 ** 20} MiB.`);
  const nodeIds = pos_candidates
    .toSorted((a, b) => Number(b.is_original_target ?? false) - Number(a.is_original_target ?? false))
    .map((candidate) => candidate.backend_node_id);
  const { root, target } = mind2webTree(raw_html, action_uid, nodeIds);
  const details = {
    task: task.confirmed_task,
    operation: operation.op,
    value: operation.value ?? '',
    target_element: target,
    annotation_id: task.annotation_id,
    action_uid,
    step,
  };
  return { outcome: 'ok', body: treeBody(root), details };
}
