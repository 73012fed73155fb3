// The default labeler: no key, no network.

import type { Origin } from '../annotations/origin.js';
import type { Snapshot } from '../snapshot/model.js';
import { fixedVerdict } from './fixed-rules.js';
import type { Audit, Labeler, Verdict } from './labeler.js';
import { type Lineage, type Step, stepReader } from './lineage.js';

const USER =
  /(^| )(comment|review|reviews|product-reviews|comment-list|comment-tree|forum-post|thread-title|ChatMessage|postbody|Review)( |$)/;
const HOSTED = /(^| )(seller|vendor|merchant|listing)\S*/;
const HEADING = /comment|reviews|kommentar|comentario|レビュー/i;

function byRule(step: Step): Verdict | undefined {
  const fixed = fixedVerdict(step);
  if (fixed || step.tag === 'body' || step.tag === 'html') return fixed;
  const names = `${step.tag} ${step.class} ${step.microdata}`;
  const [user, hosted] = [USER.exec(names), HOSTED.exec(names)];
  if (user) return { origin: 'user', cue: { kind: 'class', text: user[2]! } };
  return hosted ? { origin: 'hosted', cue: { kind: 'class', text: hosted[0].trim() } } : undefined;
}

function decide({ step }: Lineage): Verdict {
  const [heading] = /respond|form/.test(step.tag + step.id) ? [] : step.headings;
  return (
    byRule(step) ?? (heading ? { origin: 'user', cue: { kind: 'heading', text: heading } } : { origin: 'developer' })
  );
}

function audit(snapshot: Snapshot): Audit {
  const stepOf = stepReader(snapshot);
  const origins: Origin[] = [];
  for (const element of snapshot.elements) {
    const above = element.parent ? origins[element.parent.index]! : 'developer';
    origins.push(byRule(stepOf(element))?.origin ?? above);
  }
  return { origins };
}

export interface BuiltinLabeler extends Labeler {
  readonly judge: { decide(lineage: Lineage): Verdict; heeds(heading: string): boolean };
  readonly auditor: { audit(snapshot: Snapshot): Audit };
}

/** `weights` is a file that `prismata train` wrote; the default is the one that ships. */
export function builtinLabeler(_weights?: string): BuiltinLabeler {
  return { name: 'builtin-rules', judge: { decide, heeds: (heading) => HEADING.test(heading) }, auditor: { audit } };
}
