// The parts of the page around the frame. All text goes in as text.

import { byId } from './client.js';
import type { Editor } from './editor.js';
import type { Label, Worklist } from './protocol.js';
import type { Labels } from './stage.js';

const NAMES: Record<Label, string> = {
  developer: 'Developer',
  user: 'User',
  hosted: 'Hosted',
  external: 'External',
  neutral: 'Either',
  unknown: 'Untrusted',
};

function button(text: string, data: Record<string, string>): HTMLButtonElement {
  const made = Object.assign(document.createElement('button'), { textContent: text });
  Object.assign(made.dataset, data);
  return made;
}

export function showWorklist({ pages }: Worklist, current: number): void {
  const options = pages.map(
    ({ title, done }, at) => new Option(`${done ? '✓' : ''} ${at + 1}. ${title.slice(0, 120)}`, String(at)),
  );
  const list = byId<HTMLSelectElement>('pages');
  list.replaceChildren(...options);
  list.selectedIndex = current;
  const done = pages.filter((page) => page.done).length;
  Object.assign(byId('progress'), { value: done, max: pages.length });
  byId('count').textContent = done === pages.length ? `All ${done} done` : `${done} of ${pages.length} done`;
}

export function showSelection(
  { stage, focus, selected, labels }: Editor,
  opinions: { name: string; labels: Labels }[],
): void {
  const crumbs: HTMLElement[] = [];
  for (let step = focus; step; step = stage.parentOf(step)) {
    const index = String(stage.sources.get(step)!.index);
    crumbs.unshift(button(stage.nameOf(step), { action: 'select', value: index, label: labels.get(step)! }));
  }
  byId('path').replaceChildren(...crumbs);
  crumbs.at(-1)?.scrollIntoView();
  const what = selected.length > 1 ? `${selected.length} elements` : focus && stage.nameOf(focus);
  byId('selection').textContent = what ?? 'Click something in the page, or press ↓';

  const rows = opinions.map(({ name, labels }, at) => {
    const label = focus && labels.get(focus);
    return button(label ? `${name}: ${NAMES[label]}` : name, {
      action: 'opinion',
      value: String(at),
      label: label ?? '',
    });
  });
  byId('opinions').replaceChildren(...rows);
}
