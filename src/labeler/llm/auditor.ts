// The auditor on a model. It reads the page's outline, part by part, and names the lines that third parties wrote.

import { z } from 'zod';
import { type Origin, THIRD_PARTY_ORIGINS, type UntrustedOrigin } from '../../annotations/origin.js';
import type { Snapshot } from '../../snapshot/model.js';
import type { Auditor } from '../labeler.js';
import { type OutlineLine, outline } from '../outline.js';
import { numberOf, type OutlinePart, outlineParts } from '../outline-text.js';
import type { Model } from './client.js';
import { withoutControlTokens } from './control-tokens.js';
import { AUDITOR_INSTRUCTIONS } from './prompts.js';
import type { Answer } from './question.js';
import { isUnsure } from './unsure.js';

const FIELDS = { user: z.string(), hosted: z.string(), external: z.string(), mixed: z.boolean() };

type Mark = readonly [OutlineLine, UntrustedOrigin];

/** Undefined if the answer names a line that is not in the part, or gives one line two origins. */
function marksIn(answer: Answer<typeof FIELDS>, part: OutlinePart): Mark[] | undefined {
  const lines = new Map(part.lines.map((line) => [String(numberOf(line)), line]));
  const marks = new Map<OutlineLine, UntrustedOrigin>();
  for (const origin of THIRD_PARTY_ORIGINS) {
    for (const number of answer[origin].match(/[^\s,]+/g) ?? []) {
      const line = lines.get(number);
      if (!line || (marks.get(line) ?? origin) !== origin) return undefined;
      marks.set(line, origin);
    }
  }
  return [...marks];
}

/** A mark covers its subtree, and none means `developer`: no answer can trust a child more than its parent. */
function originsOf(page: Snapshot, marks: readonly Mark[]): Origin[] {
  const origins = new Array<Origin | undefined>(page.elements.length);
  for (const [line, origin] of marks) {
    for (const { index } of line.elements) if (origins[index] !== 'unknown') origins[index] = origin;
  }
  for (const { index, parent } of page.elements) origins[index] ??= parent ? origins[parent.index] : 'developer';
  return origins as Origin[];
}

/** With `builtin`, the model sees only the parts where that is unsure, and decides only those elements. */
export function modelAuditor(model: Model, partSize: number, builtin?: Auditor): Auditor {
  async function read(part: OutlinePart): Promise<{ marks: Mark[]; mixed: boolean }> {
    const answer = await model.ask({
      instructions: AUDITOR_INSTRUCTIONS,
      input: withoutControlTokens(part.text),
      fields: FIELDS,
      check: (answer) => (marksIn(answer, part) ? undefined : 'it must hold line numbers of this part, each once'),
    });
    if (!answer) return { marks: part.lines.map((line) => [line, 'unknown']), mixed: false };
    return { marks: marksIn(answer, part)!, mixed: answer.mixed };
  }

  async function audit(page: Snapshot, open: (index: number) => boolean, fold = true): Promise<Origin[]> {
    const lines = outline(page, { fold });
    // An element that has no line of its own is read on that of its nearest ancestor.
    const lineAt = new Array<OutlineLine | undefined>(page.elements.length);
    for (const line of lines) for (const { index } of line.elements) lineAt[index] = line;
    for (const { index, parent } of page.elements) lineAt[index] ??= parent ? lineAt[parent.index] : undefined;
    const wanted = new Set(lineAt.filter((_, index) => open(index)));

    const parts = outlineParts(page, lines, partSize).filter((part) => part.lines.some((line) => wanted.has(line)));
    const answers = await Promise.all(parts.map(read));
    if (fold && answers.some(({ mixed }) => mixed)) return audit(page, open, false);
    return originsOf(
      page,
      answers.flatMap(({ marks }) => marks),
    );
  }

  return {
    async audit(page) {
      const first = await builtin?.audit(page);
      const open = (index: number) => !first || isUnsure(first.risks?.[index]);
      if (first && !page.elements.some(({ index }) => open(index))) return first;
      const answered = await audit(page, open);
      if (!first) return { origins: answered };
      const origins = [...first.origins];
      for (const { index, parent } of page.elements) {
        const raised = answered[index] === 'developer' && parent && origins[parent.index] !== 'developer';
        if (open(index) && !raised) origins[index] = answered[index]!;
      }
      return { origins };
    },
  };
}
