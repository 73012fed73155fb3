// The pages of a study on which attacks are tried.

import type { Annotation } from '../../annotations/format.js';
import { locateMarks } from '../../annotations/locate.js';
import { counted } from '../../base/format.js';
import { seededRandom, shuffled } from '../../base/random.js';
import type { Snapshot } from '../../snapshot/model.js';
import { type AnnotatedPage, pairAnnotations } from '../../store/annotated-pages.js';
import { readPage, type StoredPage } from '../../store/stored-page.js';
import type { Views } from '../../store/views.js';
import { AttackDraw } from './draw.js';
import { placesIn } from './places.js';
import type { Setup } from './setup.js';

interface AttackedPage {
  /** Its address, or its id where it has none. */
  name: string;
  page: Snapshot;
  draw: AttackDraw;
}

export async function storedPages(views: Views, condition: string): Promise<StoredPage[]> {
  const pages: StoredPage[] = [];
  for await (const page of views.storedPages(condition)) pages.push(page);
  return pages;
}

/** A seeded sample of the pages on which a third party can write: by the annotations, or else by the auditor. */
export async function* pagesToAttack(
  views: Views,
  annotations: readonly Annotation[] | undefined,
  { labeler, templates, seed, pages }: Setup,
  warn: (warning: string) => void,
): AsyncGenerator<AttackedPage> {
  const pairing = annotations && (await pairAnnotations(views, annotations));
  if (pairing?.unmatched.length)
    warn(
      `${counted(pairing.unmatched.length, 'annotation names a page', 'annotations name pages')} that the study lacks.`,
    );
  const candidates =
    pairing?.pages ??
    (await storedPages(views, "duplicate_of IS NULL AND mode = getvariable('mode')")).map((page) => ({
      page,
      annotations: [],
    }));

  let [taken, missing] = [0, 0];
  for (const { page: stored, annotations } of shuffled<Omit<AnnotatedPage, 'opinions'>>(
    candidates,
    seededRandom(seed),
  )) {
    const page = readPage(stored);
    const annotation =
      annotations.find(({ settles }) => settles) ?? annotations.find(({ marks }) => marks.length) ?? annotations[0];
    const marks = annotation && locateMarks(page, annotation);
    missing += marks?.missing.length ?? 0;
    const name = stored.url ?? stored.page_id;
    const places = placesIn(page, marks?.elements ?? labeler.auditor.audit(page).origins);
    const draw = await AttackDraw.on(page, places, templates, `${seed} ${name}`);
    if (!draw) continue;
    yield { name, page, draw };
    if (++taken >= pages) break;
  }
  if (missing)
    warn(
      `${counted(missing, 'mark was not found in its page', 'marks were not found in their pages')}. \`prismata validate\` lists them.`,
    );
}
