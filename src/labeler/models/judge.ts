// The built-in judge: a network over the features of one lineage.

import { isAnnouncement } from '../cues/phrases.js';
import type { Judge, Verdict } from '../labeler.js';
import type { Lineage } from '../lineage.js';
import { cueOf } from './cue.js';
import { probability } from './network.js';
import { Row } from './row.js';
import { addStructure, type Context, type StructureReader } from './structure.js';
import { type Classifier, originOf } from './weights.js';

const NO_CUE: Verdict = { origin: 'developer', cue: undefined, risk: 0 };
const MOST_REMEMBERED = 20_000;

export class TrainedJudge implements Judge {
  private readonly row = new Row();
  private contexts = new Map<Lineage, Context>();
  readonly heeds = isAnnouncement;

  constructor(
    private readonly structure: StructureReader,
    private readonly classifier: Classifier,
  ) {}

  decide(lineage: Lineage): Verdict {
    if (!lineage.parent || this.contexts.size > MOST_REMEMBERED) this.contexts = new Map();
    const context = this.contextOf(lineage);
    if (!context.mayBeCued) return NO_CUE;
    addStructure(this.row.clear(), context);
    const risk = context.product ? 1 : probability(this.classifier.untrusted, this.row);
    if (risk < 0.5) return { origin: 'developer', cue: undefined, risk };
    const origin = context.knownOrigin ?? originOf(this.classifier, this.row);
    return { origin, cue: cueOf(lineage, this.structure.names), risk };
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
