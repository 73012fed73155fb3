// The file of answers. Each save renews its own line and leaves the others as they are; the file is never half written.

import { existsSync, mkdirSync, rmdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Annotation, annotatorKey } from '../../annotations/format.js';
import { spelledAlike } from '../../annotations/lines.js';
import { readAnnotations, readAnnotationText } from '../../annotations/read.js';
import { replaceFile, writeError } from '../../store/study.js';

const ABANDONED_AFTER_MS = 10_000;

export const savedAnswers = (file: string): Annotation[] =>
  existsSync(file) ? spelledAlike(readAnnotations(file)) : [];

export async function saveAnswer(
  file: string,
  { page_id, labelled_by, settles = false, ...rest }: Annotation,
): Promise<void> {
  const key = { page_id, labelled_by, settles };
  const start = annotatorKey(JSON.stringify(key).slice(0, -1));
  const isOwn = (line: string) => annotatorKey(line).startsWith(start);
  try {
    mkdirSync(dirname(file), { recursive: true });
    await whileLocked(`${file}.lock`, () => {
      const lines = existsSync(file) ? readAnnotationText(file).split('\n') : [];
      const others = lines.filter((line) => line.trim() && !isOwn(line));
      const own = lines.filter(isOwn);
      // What the answer does not speak of stays: a task written in an editor, or the weight from an earlier draw.
      const renewed = (own.length ? own : ['{}']).map((line) =>
        JSON.stringify({ ...key, ...JSON.parse(line), ...rest }),
      );
      replaceFile(file, `${[...others, ...renewed].join('\n')}\n`);
    });
  } catch (cause) {
    throw writeError(file, cause);
  }
}

/** Annotators may each run their own server on one file. */
async function whileLocked(lock: string, work: () => void): Promise<void> {
  // With `recursive`, an existing folder is no error, and nothing is returned.
  while (!mkdirSync(lock, { recursive: true })) {
    const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (since && Date.now() - since > ABANDONED_AFTER_MS) break;
    await setTimeout(20);
  }
  try {
    work();
  } finally {
    rmdirSync(lock);
  }
}
