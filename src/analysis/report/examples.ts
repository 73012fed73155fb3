// From a number to its evidence: path instances, read again from the stored pages.

import type { ThirdPartyOrigin } from '../../annotations/origin.js';
import { UserError } from '../../base/errors.js';
import { clip, squash } from '../../base/text.js';
import { builtinLabeler } from '../../labeler/builtin.js';
import { describeStep, type Lineage, type Step, stepReader } from '../../labeler/lineage.js';
import { actionKind } from '../../snapshot/actionable.js';
import { type ElementNode, type Snapshot, textOf } from '../../snapshot/model.js';
import { selectorMaker } from '../../snapshot/selector-of.js';
import { readPage, type StoredPage } from '../../store/stored-page.js';
import type { Views } from '../../store/views.js';
import type { Reading } from '../statistics.js';
import type { ExampleGroup } from './figure.js';
import { type Html, html, pageLink, terms } from './html.js';
import { remedyFor } from './remedy.js';

interface Instance {
  subset: string;
  page_id: string;
  url: string | null;
  site: string;
  element: number;
  origin: ThirdPartyOrigin;
  critical: boolean;
  cued: boolean;
  cue: string | null;
  cue_kind: string | null;
  /** The page's locked elements, and the roots of its untrusted regions. */
  locks: number[] | null;
  regions: number[];
}

const LONGEST_TEXT = 280;
const MOST_STEPS = 40;

// Within a subset, residual instances and others are drawn apart, one a site, in the order of a hash.
const drawing = (by: string, reading: Reading) => `
  WITH instances AS (
    SELECT *, coalesce((${by})::VARCHAR, '') AS subset, critical AND NOT cued AS residual,
      (NOT critical, md5(site), md5(page_id || element)) AS turn
    FROM paths_read_as('${reading}')
    JOIN (SELECT page_id, labelling_id, category, language, rank_band(rank) AS rank_band FROM counted_pages) USING (page_id)
    WHERE subset IN (SELECT unnest($subsets::JSON::VARCHAR[]))
    QUALIFY row_number() OVER (PARTITION BY subset, residual, site ORDER BY turn) = 1
  ),
  drawn AS (FROM instances QUALIFY row_number() OVER (PARTITION BY subset, residual ORDER BY turn) <= $most)
  SELECT * EXCLUDE (turn),
    (SELECT list(l.element) FROM raw_locks AS l WHERE l.labelling_id = drawn.labelling_id) AS locks,
    (SELECT list(n.element) FROM raw_nodes AS n WHERE n.labelling_id = drawn.labelling_id AND is_region) AS regions
  FROM drawn
  ORDER BY residual DESC, turn`;

interface Drawing {
  /** SQL over the columns of `paths`, and the page's category, language and rank_band. */
  by: string;
  subsets: { value: unknown; label: string }[];
  /** For each subset, how many residual instances to show and how many others. */
  most: number;
  reading?: Reading;
}

export async function drawExamples(views: Views, { by, subsets, most, reading }: Drawing): Promise<ExampleGroup[]> {
  const keys = subsets.map(({ value }) => String(value ?? ''));
  const instances = await views.rows<Instance>(drawing(by, reading ?? 'headline'), {
    subsets: JSON.stringify(keys),
    most,
  });
  const cards = await cardsFor(views, instances);
  return subsets.map(({ label }, at) => ({
    label,
    examples: instances.filter(({ subset }) => subset === keys[at]).map((instance) => cards.get(keyOf(instance))!),
  }));
}

// Figures often draw the same instance, and reading its page is most of the report's work.
const knownCards = new WeakMap<Views, Map<string, Html>>();
const keyOf = ({ page_id, element, critical }: Instance): string => `${page_id} ${element} ${critical}`;

async function cardsFor(views: Views, instances: Instance[]): Promise<Map<string, Html>> {
  const cards = knownCards.get(views) ?? new Map<string, Html>();
  knownCards.set(views, cards);
  const fresh = instances.filter((instance) => !cards.has(keyOf(instance)));
  const ids = JSON.stringify(fresh.map(({ page_id }) => page_id));
  for await (const stored of views.storedPages('page_id IN (SELECT unnest($ids::JSON::VARCHAR[]))', { ids })) {
    const page = readOrExplain(stored);
    for (const instance of fresh.filter(({ page_id }) => page_id === stored.page_id)) {
      const body = typeof page === 'string' ? html`<p>${page}</p>` : await evidence(instance, page);
      cards.set(keyOf(instance), card(instance, body));
    }
  }
  return cards;
}

function readOrExplain(stored: StoredPage): Snapshot | string {
  try {
    return readPage(stored);
  } catch (error) {
    if (error instanceof UserError) return `The stored page ${stored.page_id} cannot be read. Run \`prismata verify\`.`;
    throw error;
  }
}

function card({ critical, cued, origin, url, site }: Instance, body: Html): Html {
  const [tone, name] = !critical
    ? ['off', 'off every critical path']
    : cued
      ? ['cued', 'cued']
      : ['residual', 'residual'];
  return html`<article class="example ${tone}"><header><b>${name}</b> <i>${origin}</i> ${pageLink(url, site)}</header>${body}</article>`;
}

const words = (element: ElementNode, most: number): string => clip(squash(textOf(element)), most);

function chain(steps: Step[], marked = -1): Html {
  const skipped = Math.max(0, steps.length - MOST_STEPS);
  const items = steps.map(
    (step, at) => html`<li>${at === marked ? html`<mark>${describeStep(step)}</mark>` : describeStep(step)}</li> `,
  );
  return html`<ol class="lineage">${skipped > 0 && html`<li>${skipped} more</li> `}${items.slice(skipped)}</ol>`;
}

async function evidence(instance: Instance, page: Snapshot): Promise<Html> {
  const element = page.elements[instance.element]!;
  const path: ElementNode[] = [];
  for (let at: ElementNode | null = element; at; at = at.parent) path.unshift(at);
  const steps = path.map(stepReader(page));
  const lock = path.findIndex(({ index }) => instance.locks?.includes(index));
  if (lock >= 0 && instance.cue_kind === 'heading') steps[lock] = { ...steps[lock]!, headings: [instance.cue!] };
  const seen = lock < 0 ? steps : steps.slice(0, lock + 1);

  const below = page.elements.slice(element.index + 1, element.end);
  // The element itself counts in the `self` reading alone, so it comes last.
  const control = below.find((at) => actionKind(at) === 'control') ?? [...below, element].find(actionKind);
  const text = words(element, LONGEST_TEXT);
  return html`${text && html`<blockquote dir="auto">${text}</blockquote>`}${terms({
    'Leads to':
      instance.critical &&
      control &&
      html`a ${actionKind(control)}, <code>&lt;${control.tag}&gt;</code> <q dir="auto">${words(control, 60)}</q>`,
    Cue: instance.cued ? html`${instance.cue_kind ?? 'unnamed'} <code>${instance.cue}</code>` : 'none',
    'The judge saw': chain(seen, lock),
    'Path below the lock': seen.length < steps.length && chain(steps.slice(seen.length)),
    'The owner could add': instance.critical && !instance.cued && (await remedy(instance, page, path, steps)),
    Selector: html`<code class="selector">${selectorMaker(page, 'flat')(element)}</code>`,
  })}`;
}

async function remedy(
  { origin, regions }: Instance,
  page: Snapshot,
  path: ElementNode[],
  steps: Step[],
): Promise<Html> {
  const root = path.findLastIndex(({ index }) => regions.includes(index));
  const parent = steps
    .slice(0, root)
    .reduce<Lineage | null>((parent, step) => ({ site: page.site, parent, step }), null);
  const { name, value, locks } = await remedyFor(page, path[root]!, parent, origin, builtinLabeler().judge);
  return html`<code class="remedy">${name}="${value}"</code> to <code>${describeStep(steps[root]!)}</code>.
    ${locks ? 'With it, the built-in judge locks that element.' : 'The built-in judge would still miss it.'}`;
}
