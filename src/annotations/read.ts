// Reads annotation files: JSON Lines, a JSON array, indented objects one after another, or a Label Studio export.

import { readFileSync, statSync } from 'node:fs';
import { decodeBuffer } from 'encoding-sniffer';
import { messageOf, UserError } from '../base/errors.js';
import { quoted, squash } from '../base/text.js';
import type { Annotation } from './format.js';
import { fromLabelStudio, isLabelStudioTask } from './label-studio.js';
import { checkAnnotation } from './schema.js';

const MAX_BYTES = 500 * 2 ** 20;

export const readAnnotations = (file: string): Annotation[] => parseAnnotations(readAnnotationText(file), file);

export function readAnnotationText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UserError(`${file} is not a file. Name a file of annotations.`);
  if (stats.size > MAX_BYTES) throw new UserError(`${file} is over ${MAX_BYTES / 2 ** 20} MiB. Split it.`);
  return decodeBuffer(readFileSync(file), { transportLayerEncodingLabel: 'utf-8' });
}

/** `name` stands for the text in messages. */
export function parseAnnotations(text: string, name: string): Annotation[] {
  const annotations: Annotation[] = [];
  for (const { json, line } of records(text)) {
    const value = parseJson(json, `${name}:${line}`);
    [value].flat().forEach((item, at) => {
      const place = Array.isArray(value) ? `${name}, item ${at + 1}` : `${name}:${line}`;
      annotations.push(...(isLabelStudioTask(item) ? fromLabelStudio(item, place) : [checkAnnotation(item, place)]));
    });
  }
  return annotations;
}

/** Each top-level value. One runs on over the next lines for as long as it has a bracket open. */
function* records(text: string): Generator<{ json: string; line: number }> {
  let [json, line, depth] = ['', 0, 0];
  for (const [at, raw] of text.split(/\r\n?|\n/).entries()) {
    const content = raw.trim();
    if (!content || /^(#|\/\/|```)/.test(content)) continue;
    if (!json) line = at + 1;
    json += `${content}\n`;
    depth += bracketsOpened(content);
    if (depth > 0) continue;
    yield { json: json.slice(0, json.endsWith(',\n') ? -2 : -1), line };
    [json, depth] = ['', 0];
  }
  if (json) yield { json, line };
}

function bracketsOpened(line: string): number {
  let [opened, inString] = [0, false];
  for (let at = 0; at < line.length; at++) {
    const char = line[at];
    if (char === '\\') at++;
    else if (char === '"') inString = !inString;
    else if (!inString && (char === '{' || char === '[')) opened++;
    else if (!inString && (char === '}' || char === ']')) opened--;
  }
  return opened;
}

function parseJson(json: string, place: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    const start = quoted(json.slice(0, 60));
    throw new UserError(`${place}: ${start} is not JSON (${squash(messageOf(cause))}). Correct it or delete it.`, {
      cause,
    });
  }
}
