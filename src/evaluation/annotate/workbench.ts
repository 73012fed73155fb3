// What the annotation page may see and do. Only `review` reads the labeler's answers, and only `settle` other people's.

import { type DrawnPage, drawSample, sampleFrame } from '../../analysis/sample.js';
import { type Annotation, annotatorKey } from '../../annotations/format.js';
import { opinionsOf } from '../../annotations/lines.js';
import { locateMarks } from '../../annotations/locate.js';
import { UserError } from '../../base/errors.js';
import { groupBy } from '../../base/group.js';
import { quoted } from '../../base/text.js';
import { createDefense, type DefenseOptions } from '../../defense/defense.js';
import type { Snapshot } from '../../snapshot/model.js';
import { type AnnotatedPage, pairAnnotations } from '../../store/annotated-pages.js';
import { ifFitting, storedLabels } from '../../store/stored-labels.js';
import { readPage, type StoredPage } from '../../store/stored-page.js';
import type { Views } from '../../store/views.js';
import { saveAnswer, savedAnswers } from './answer-file.js';
import type { Answer, ShownPage, Worklist, WorkMode } from './browser/protocol.js';
import { annotatedRegions, labelerOpinions, marksOf, shownPage } from './shown-page.js';

export interface WorkOptions {
  mode: WorkMode;
  /** The file of answers. */
  out: string;
  size: number;
  seed: number;
  /** Addresses or ids of pages to show in place of a sample. */
  only?: readonly string[];
  annotator?: string;
  defense?: Omit<DefenseOptions, 'task'>;
}

interface Item extends Partial<Pick<DrawnPage, 'weight' | 'sample'>> {
  page: StoredPage;
  /** When settling: the annotations that disagree. */
  disputed?: Annotation[];
}

export class Workbench {
  private constructor(
    private readonly views: Views,
    readonly options: WorkOptions,
    private readonly items: Map<string, Item>,
  ) {}

  static async open(views: Views, options: WorkOptions): Promise<Workbench> {
    const { mode, only } = options;
    const items = await (mode === 'settle' ? disputes : only ? namedPages : sampledPages)(views, options);
    return new Workbench(views, options, new Map(items.map((item) => [item.page.page_id, item])));
  }

  worklist(annotator: string): Worklist {
    const answers = this.answersOf(annotator);
    const pages = [...this.items].map(([page_id, { page }]) => {
      return { page_id, title: page.url ?? page.site, done: answers.get(page_id)?.exhaustive ?? false };
    });
    return { mode: this.options.mode, annotator: this.options.annotator, pages };
  }

  private snapshot(pageId: string): Snapshot {
    const item = this.items.get(pageId);
    if (!item) throw new UserError(`Page ${quoted(pageId)} is not on the list. Reload.`);
    return readPage(item.page);
  }

  async page(pageId: string, annotator: string): Promise<ShownPage> {
    const snapshot = this.snapshot(pageId);
    const { disputed = [] } = this.items.get(pageId)!;
    const stored =
      this.options.mode === 'review' && ifFitting(snapshot, (await storedLabels(this.views, [pageId])).get(pageId));
    const opinions = stored
      ? labelerOpinions(snapshot, stored)
      : disputed.map((other) => ({ name: other.labelled_by, regions: annotatedRegions(snapshot, other) }));
    const own = this.answersOf(annotator).get(pageId);
    const regions = own ? annotatedRegions(snapshot, own) : (opinions[0]?.regions ?? []);
    return { ...shownPage(snapshot), regions, done: own?.exhaustive ?? false, opinions };
  }

  async observation(pageId: string, task: string): Promise<string> {
    const { mode, defense } = this.options;
    if (mode !== 'review') throw new UserError("The agent's view shows the labeler's answer: it needs --review.");
    return (await createDefense({ ...defense, task }).confine(this.snapshot(pageId))).observation;
  }

  async save(pageId: string, annotator: string, { regions, done }: Answer): Promise<void> {
    const { mode, out } = this.options;
    if (mode === 'review' || !annotator)
      throw new UserError('Only a named annotator can save, and not while reviewing.');
    const marks = marksOf(this.snapshot(pageId), regions);
    const { page, weight, sample } = this.items.get(pageId)!;
    const answer = { page_id: pageId, url: page.url, labelled_by: annotator, settles: mode === 'settle' };
    // An unfinished page stands for no others.
    await saveAnswer(out, { ...answer, exhaustive: done, ...marks, ...(done && weight && { weight, sample }) });
  }

  private answersOf(annotator: string): Map<string | undefined, Annotation | undefined> {
    const { mode, out } = this.options;
    const own = (mode === 'review' ? [] : savedAnswers(out)).filter(
      ({ labelled_by, settles = false }) =>
        annotatorKey(labelled_by) === annotatorKey(annotator) && settles === (mode === 'settle'),
    );
    return new Map([...groupBy(own, ({ page_id }) => page_id)].map(([page, lines]) => [page, opinionsOf(lines)[0]]));
  }
}

async function sampledPages(views: Views, { size, seed }: WorkOptions): Promise<Item[]> {
  const frame = await sampleFrame(views);
  if (!frame.length || !views.labelRun)
    throw new UserError('The study has no labelled pages. Run `prismata run` or `prismata label` first.');
  const drawn = drawSample(frame, size, { seed, label_run: views.labelRun });
  const pages = await findPages(
    views,
    drawn.map(({ page_id }) => page_id),
  );
  return drawn.map(({ weight, sample }, at) => ({ page: pages[at]!, weight, sample }));
}

async function namedPages(views: Views, { only = [] }: WorkOptions): Promise<Item[]> {
  return (await findPages(views, only)).map((page) => ({ page }));
}

async function findPages(views: Views, names: readonly string[]): Promise<StoredPage[]> {
  const blank = { labelled_by: '', exhaustive: false, marks: [], neutral: [] };
  const wanted = names.map((name) => ({
    ...blank,
    url: name,
    page_id: /^[0-9a-f]{16}$/.test(name) ? name : undefined,
  }));
  const { pages, unmatched } = await pairAnnotations(views, wanted);
  if (unmatched[0]) throw new UserError(`The study has no ok page ${quoted(unmatched[0].url!)}.`);
  return pages.map(({ page }) => page);
}

async function disputes(views: Views, { out }: WorkOptions): Promise<Item[]> {
  const { pages } = await pairAnnotations(views, savedAnswers(out));
  const items = pages.flatMap(dispute);
  if (!items.length) throw new UserError(`${out} has no finished page on which annotators disagree.`);
  return items;
}

function dispute({ page, opinions }: AnnotatedPage): Item[] {
  const disputed = opinions.filter(({ exhaustive, settles }) => exhaustive && !settles);
  if (disputed.length < 2) return [];
  const snapshot = readPage(page);
  const readings = disputed.map((annotation) => locateMarks(snapshot, annotation).elements.join());
  const { weight, sample } = disputed.find(({ weight }) => weight) ?? {};
  return new Set(readings).size > 1 ? [{ page, weight, sample, disputed }] : [];
}
