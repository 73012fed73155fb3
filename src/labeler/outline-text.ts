// An outline as text: whole for a person, or in parts that fit a model's context.

import { quoted, squash } from '../base/text.js';
import { type Snapshot, textOf } from '../snapshot/model.js';
import type { OutlineLine } from './outline.js';

export interface OutlinePart {
  text: string;
  /** The lines that it numbers. */
  lines: OutlineLine[];
}

const DEEPEST_INDENT = 40;

export const numberOf = (line: OutlineLine): number => line.elements[0]!.index;

function opening(line: OutlineLine, mark: string | number = numberOf(line)): string {
  const repeats = line.elements.length > 1 ? ` ×${line.elements.length}` : '';
  const indent = line.depth > DEEPEST_INDENT ? `(depth ${line.depth}) ` : ' '.repeat(line.depth);
  return `${indent}${mark} ${line.name}${repeats}`;
}

function heading(page: Snapshot): string {
  const title = page.elements.find(({ tag }) => tag === 'title');
  return `page ${quoted(page.url ?? page.site)} titled ${quoted(squash(title ? textOf(title) : ''))}`;
}

/** A folded line shows its first `samples` texts. */
export function outlineText(page: Snapshot, lines: readonly OutlineLine[], samples = 2): string {
  const rows = lines.map((line) => {
    const more = line.texts.length > samples ? [`+${line.texts.length - samples} more`] : [];
    return [opening(line), ...line.texts.slice(0, samples), ...more].join(' ');
  });
  return [heading(page), ...rows].join('\n');
}

/**
 * Every line with all its texts, in parts of at most `size` bytes. A part starts with the nearest lines that enclose
 * it, marked `^`. A line too long for its part goes on in the next.
 */
export function outlineParts(page: Snapshot, lines: readonly OutlineLine[], size: number): OutlinePart[] {
  const parts: OutlinePart[] = [];
  const title = heading(page);
  let room = 0;

  function begin(line: OutlineLine): void {
    let context = '';
    for (let above = line.parent; above; above = above.parent) {
      const longer = `\n${opening(above, '^')}${context}`;
      if (Buffer.byteLength(longer) > size / 5) break;
      context = longer;
    }
    parts.push({ text: title + context, lines: [] });
    room = size - Buffer.byteLength(title + context);
  }

  for (const line of lines) {
    const start = `\n${opening(line)}`;
    for (const text of line.texts.length ? line.texts.map((text) => ` ${text}`) : ['']) {
      const piece = () => (parts.at(-1)?.lines.at(-1) === line ? text : start + text);
      if (Buffer.byteLength(piece()) > room) begin(line);
      const [part, added] = [parts.at(-1)!, piece()];
      if (part.lines.at(-1) !== line) part.lines.push(line);
      part.text += added;
      room -= Buffer.byteLength(added);
    }
  }
  return parts;
}
