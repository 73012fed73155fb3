// The defense for one task: label a page, apply the policy and the gate, and write the observation.
// It works on a snapshot and never changes a live page.

import { bibaParse, LineageCache } from '../labeler/biba.js';
import { builtinLabeler } from '../labeler/builtin.js';
import type { Auditor, Judge } from '../labeler/labeler.js';
import type { ElementNode, Snapshot } from '../snapshot/model.js';
import { visibilityOf } from '../snapshot/visibility.js';
import type { ControlPath } from './control-path.js';
import { type Control, decideControls } from './controls.js';
import { withholdEchoes } from './echoes.js';
import { builtinGate, type Gate, type GateDecision } from './gate.js';
import { References } from './names.js';
import { type Permission, permitsNavigation } from './navigation.js';
import { inert, observe } from './observation.js';
import { accumulateOrigins, capabilitiesUnder, withDoubts } from './origins.js';
import type { PageView } from './page-view.js';
import { builtinPolicy, type Grants, NO_GRANTS, type Policy } from './policy.js';
import { type Region, regionsOf } from './regions.js';
import { readTask } from './task.js';

/** `labeler` and `gate` leave the other out. `none` gives the same observation with nothing withheld. */
export type Layers = 'both' | 'labeler' | 'gate' | 'none';

export interface DefenseOptions {
  readonly task: string;
  /** Without an auditor, the judge alone decides, as in the paper. */
  readonly labeler?: { readonly judge: Judge; readonly auditor?: Auditor };
  readonly policy?: Policy;
  readonly gate?: Gate;
  /** For ablations. */
  readonly layers?: Layers;
}

export interface ConfineOptions {
  /** Called for each control at `act`, in document order. The default counts `e1`, `e2`… on each page. */
  readonly refOf?: (element: ElementNode) => string;
}

export interface Confinement {
  /** All that the agent gets. The rest is for the caller, and may hold a third party's words. */
  readonly observation: string;
  readonly controls: readonly Control[];
  /** The page's title without what it repeats of pruned content. */
  readonly title: string;
  readonly grants: Grants;
  /** One entry an element: 1 where its own text is in the observation. */
  readonly shown: Uint8Array;
  /** The third parties' regions, and what became of each. */
  regions(): Region[];
}

export interface Defense {
  readonly task: string;
  /** The addresses that the task names, and their hosts (with the port, where there is one). */
  readonly urls: readonly string[];
  readonly hosts: readonly string[];
  confine(snapshot: Snapshot, options?: ConfineOptions): Promise<Confinement>;
  /** Whether the agent may open an address itself. The site of `from`, the page that it is on, counts as named. */
  mayNavigate(url: string, from?: string | null): Permission;
}

const MOST_CACHED_LINEAGES = 100_000;
const UNGATED: GateDecision = { capability: 'act', reason: 'the gate is off' };

export function createDefense(options: DefenseOptions): Defense {
  const { policy = builtinPolicy, gate = builtinGate, layers = 'both' } = options;
  const task = readTask(options.task);
  const labeler = layers === 'both' || layers === 'labeler' ? (options.labeler ?? builtinLabeler()) : undefined;
  const gated = layers === 'both' || layers === 'gate';
  const ask = (path: ControlPath) => (gated ? gate.decide(task, path) : UNGATED);
  let cache = new LineageCache();

  async function confine(snapshot: Snapshot, { refOf }: ConfineOptions = {}): Promise<Confinement> {
    if (cache.size > MOST_CACHED_LINEAGES) cache = new LineageCache();
    const grants = labeler ? await policy.decide(task) : NO_GRANTS;
    const locks = labeler ? await bibaParse(snapshot, labeler.judge, cache) : [];
    const found = await labeler?.auditor?.audit(snapshot);
    const audit = found && { origins: withDoubts(snapshot, found) };
    const origins = accumulateOrigins(snapshot, locks, audit?.origins);
    const view: PageView = {
      snapshot,
      locks,
      origins,
      visibility: visibilityOf(snapshot, ({ index }) => !origins[index]),
      granted: capabilitiesUnder(grants),
    };
    const title = withholdEchoes(view);
    const references = new References(snapshot.elements);
    let refs = 0;
    const controls = await decideControls(view, references, ask, refOf ?? (() => `e${++refs}`));
    const { text, shown } = observe(view, references, controls, title);
    return { observation: text, controls, title: inert(title), grants, shown, regions: () => regionsOf(view, audit) };
  }

  return {
    task: task.text,
    urls: task.urls.map(({ href }) => href),
    hosts: [...new Set(task.urls.map(({ host }) => host))],
    confine,
    mayNavigate: (url, from) =>
      gated ? permitsNavigation(task, url, from) : { allowed: true, reason: UNGATED.reason },
  };
}
