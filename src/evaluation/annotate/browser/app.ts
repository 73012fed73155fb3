// The annotation page. Buttons and keys name the same actions, in `data-action` and `data-keys`.

import { ask, byId, save, savesSettled, tell } from './client.js';
import { Editor } from './editor.js';
import { showSelection, showWorklist } from './panel.js';
import type { Label, Region, ShownPage, Worklist } from './protocol.js';
import { type Labels, Stage } from './stage.js';

const frame = await loadFrame();
let worklist = await ask<Worklist>('worklist', {});
const { mode } = worklist;
document.body.dataset.mode = mode;
for (const part of document.querySelectorAll<HTMLElement>('[data-modes]'))
  part.hidden = !part.dataset.modes!.includes(mode);

const annotator = mode === 'review' ? '' : (worklist.annotator ?? (await askName()));
byId('annotator').textContent = annotator;
worklist = await ask<Worklist>('worklist', { annotator });

let current = 0;
let editor: Editor;
let opinions: { name: string; regions: Region[]; labels: Labels }[] = [];
let disputed: HTMLElement[] = [];
let loading = false;
const page = () => worklist.pages[current]!;

async function loadFrame(): Promise<Document> {
  const element = byId<HTMLIFrameElement>('frame');
  await new Promise((onload) => Object.assign(element, { onload, src: 'frame.html' }));
  return element.contentDocument!;
}

async function askName(): Promise<string> {
  const [dialog, field] = [byId<HTMLDialogElement>('welcome'), byId<HTMLInputElement>('name')];
  field.value = localStorage.getItem('annotator') ?? '';
  do {
    dialog.showModal();
    await new Promise((onclose) => Object.assign(dialog, { onclose }));
  } while (!field.value.trim());
  localStorage.setItem('annotator', field.value);
  return field.value.trim();
}

async function open(at: number): Promise<void> {
  const wanted = worklist.pages[at];
  if (!wanted) return;
  await savesSettled();
  const shown = await ask<ShownPage>('page', { page: wanted.page_id, annotator });
  const stage = new Stage(frame, shown);
  stage.useOwnStyles(byId<HTMLInputElement>('styles').checked);
  [current, editor] = [at, new Editor(stage, shown.regions)];
  opinions = shown.opinions.map((opinion) => ({ ...opinion, labels: stage.labelsUnder(new Map(opinion.regions)) }));
  const differs = (element: HTMLElement) => new Set(opinions.map(({ labels }) => labels.get(element))).size > 1;
  disputed = [...stage.sources.keys()].filter((element) => differs(element) && !differs(element.parentElement!));
  stage.flag('disputed', disputed);
  byId('disputes').textContent = `Next disagreement (${disputed.length})`;
  if (mode === 'review') await review(0);
  showWorklist(worklist, current);
  byId('frame').focus();
}

async function review(opinion?: number): Promise<void> {
  if (opinion !== undefined) {
    editor.show(opinions[opinion]?.regions ?? []);
    byId('shown').textContent = opinions[opinion]?.name.toLowerCase() ?? 'nothing: the page is not labelled';
  }
  const task = byId<HTMLInputElement>('task').value.trim();
  byId('observation').textContent = task && (await ask<string>('observation', { page: page().page_id, task }));
}

function store(problem?: string, done = page().done): Promise<void> {
  if (problem) throw new Error(problem);
  return save(page().page_id, annotator, { regions: editor.regions, done });
}

/** Edits wait while the page changes, so that none lands on the wrong page. */
async function turning(work: () => Promise<void>): Promise<void> {
  loading = true;
  await work().finally(() => (loading = false));
}

async function finish(): Promise<void> {
  await store(undefined, true);
  page().done = true;
  const left = worklist.pages.flatMap(({ done }, at) => (done ? [] : at));
  showWorklist(worklist, current);
  if (left.length) await open(left.find((at) => at > current) ?? left[0]!);
  else tell('All pages are done and saved.');
}

const ACTIONS: Record<string, (value: string) => unknown> = {
  select: (index) => editor.select([editor.stage.elements.get(Number(index))!]),
  step: (direction) => editor.step(direction === 'back' ? -1 : 1),
  dispute: () => {
    if (editor.focus === disputed.at(-1)) editor.select([]);
    editor.step(1, disputed);
  },
  widen: () => editor.widen(),
  narrow: () => editor.narrow(),
  similar: () => editor.selectSimilar(),
  mark: (label) => store(editor.mark(label as Label)),
  undo: () => store(editor.undo()),
  finish: () => turning(finish),
  turn: (by) => turning(() => open(current + Number(by))),
  opinion: (at) => {
    if (mode === 'review') return review(Number(at));
    editor.replace(opinions[Number(at)]!.regions);
    return store();
  },
};

async function run(action: () => unknown): Promise<void> {
  if (loading) return;
  try {
    const pending = action();
    if (editor) showSelection(editor, opinions);
    await pending;
    showSelection(editor, opinions);
  } catch (error) {
    tell((error as Error).message, true);
  }
}

function press(button: HTMLElement | null | undefined): void {
  if (button) void run(() => ACTIONS[button.dataset.action!]!(button.dataset.value ?? ''));
}

function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const isTaken =
    target.ownerDocument === document &&
    target.matches(event.key === 'Enter' ? 'input, select, button' : '#task, select');
  if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...document.querySelectorAll<HTMLElement>('[data-keys]')].find(
    (one) => !one.closest('[hidden]') && one.dataset.keys!.split(' ').includes(event.key.toLowerCase()),
  );
  if (button) event.preventDefault();
  // A held Enter would finish pages unseen.
  if (!(event.repeat && event.key === 'Enter')) press(button);
}

const inPage = ({ target }: Event) => (editor?.stage.sources.has(target as HTMLElement) ? [target as HTMLElement] : []);

for (const part of [document, frame]) part.addEventListener('keydown', onKey);
// A clicked button that kept the focus would take the next Enter.
document.addEventListener(
  'mousedown',
  (event) => (event.target as Element).closest('[data-action]') && event.preventDefault(),
);
document.addEventListener('click', ({ target }) => press((target as Element).closest<HTMLElement>('[data-action]')));
frame.addEventListener('mouseover', (event) => editor?.stage.flag('hovered', inPage(event)));
frame.addEventListener('click', (event) => {
  const [element] = inPage(event);
  void run(() => (element && event.shiftKey ? editor.toggle(element) : editor.select(inPage(event))));
});
byId('pages').onchange = ({ target }) => run(() => turning(() => open((target as HTMLSelectElement).selectedIndex)));
byId('styles').onchange = ({ target }) => editor.stage.useOwnStyles((target as HTMLInputElement).checked);
byId('task').onchange = () => run(() => review());

await run(() =>
  turning(() =>
    open(
      Math.max(
        0,
        worklist.pages.findIndex(({ done }) => !done),
      ),
    ),
  ),
);
