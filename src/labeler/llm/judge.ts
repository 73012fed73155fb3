// The judge on a model. A request shows one lineage and nothing else, so no answer can lean on another element.

import { z } from 'zod';
import { THIRD_PARTY_ORIGINS } from '../../annotations/origin.js';
import type { Judge, Verdict } from '../labeler.js';
import type { Lineage } from '../lineage.js';
import type { Model } from './client.js';
import { withoutControlTokens } from './control-tokens.js';
import { JUDGE_INSTRUCTIONS } from './prompts.js';
import { cueNamed, isLandmark, type ShownLine, shortened, shownStep, tells } from './shown-lineage.js';
import { isUnsure } from './unsure.js';

const FIELDS = { origin: z.enum(['developer', ...THIRD_PARTY_ORIGINS]), cue: z.string(), announces: z.boolean() };

/** Headings are chosen by `builtin`. With `unsure`, it also decides wherever it is sure. */
export function modelJudge(model: Model, builtin: Judge, unsure: boolean): Judge {
  const known = new WeakMap<Lineage, ShownLine>();

  function lineOf(lineage: Lineage): ShownLine {
    if (!known.has(lineage)) {
      const step = shownStep(lineage.step);
      known.set(lineage, { step, json: JSON.stringify(step), announces: lineage.step.headings.length > 0 });
    }
    return known.get(lineage)!;
  }

  async function ask(lineage: Lineage): Promise<Verdict> {
    const all = [lineOf(lineage)];
    for (let above = lineage.parent; above; above = above.parent) {
      const line = lineOf(above);
      if (line.announces || tells(line.step) || isLandmark(line.step)) all.push(line);
    }
    const lines = shortened(all.reverse());
    const answer = await model.ask({
      instructions: JUDGE_INSTRUCTIONS,
      input: withoutControlTokens(
        [JSON.stringify({ site: lineage.site }), ...lines.map(({ json }) => json)].join('\n'),
      ),
      fields: FIELDS,
      check: ({ origin, cue }) =>
        origin === 'developer' || cueNamed(cue, lines) ? undefined : 'its cue is no name, tag or heading of the lines',
    });
    if (!answer) return { origin: 'unknown' };
    if (answer.origin !== 'developer') return { origin: answer.origin, cue: cueNamed(answer.cue, lines) };
    if (answer.announces) known.set(lineage, { ...lineOf(lineage), announces: true });
    return { origin: 'developer' };
  }

  return {
    heeds: builtin.heeds?.bind(builtin),
    async decide(lineage) {
      if (unsure) {
        const verdict = await builtin.decide(lineage);
        return isUnsure(verdict.risk) ? ask(lineage) : verdict;
      }
      // A step that shows nothing new stays as trusted as its parent. In a section that announces, it may be an entry.
      const announced = lineage.parent && lineOf(lineage.parent).announces;
      return announced || tells(lineOf(lineage).step) ? ask(lineage) : { origin: 'developer' };
    },
  };
}
