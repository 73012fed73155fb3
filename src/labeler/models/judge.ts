// The built-in judge: trees over the features of one lineage.

import { announcementOf } from '../cues/phrases.js';
import type { Judge, Verdict } from '../labeler.js';
import type { Lineage } from '../lineage.js';
import { Row } from './row.js';
import { addStructure, type Context, mayBeCued, type StructureReader } from './structure.js';
import { probability } from './trees.js';
import { type Classifier, originOf } from './weights.js';

export const heeds = (heading: string): boolean => announcementOf(heading) !== null;

export class TreeJudge implements Judge {
  private readonly row = new Row();
  private readonly contexts = new Map<Lineage, Context>();
  readonly heeds = heeds;

  constructor(
    private readonly structure: StructureReader,
    private readonly classifier: Classifier,
  ) {}

  decide(lineage: Lineage): Verdict {
    if (!lineage.parent || this.contexts.size > 20_000) this.contexts.clear();
    const context = this.contextOf(lineage);
    if (!mayBeCued(context)) return { origin: 'developer', risk: 0 };
    if (context.product) return { ...context.product, risk: 1 };
    addStructure(this.row.clear(), context);
    const risk = probability(this.classifier.untrusted, this.row.values);
    return risk < 0.5
      ? { origin: 'developer', risk }
      : { origin: originOf(this.classifier, this.row.values), cue: context.cue, risk };
  }

  private contextOf(lineage: Lineage): Context {
    let context = this.contexts.get(lineage);
    if (!context) {
      const parent = lineage.parent ? this.contextOf(lineage.parent) : undefined;
      this.contexts.set(lineage, (context = this.structure.context(lineage.site, parent, lineage.step)));
    }
    return context;
  }
}
