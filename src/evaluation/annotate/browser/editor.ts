// The selection and the marks on one page.

import type { Label, Region } from './protocol.js';
import type { Labels, Stage } from './stage.js';

export class Editor {
  selected: HTMLElement[] = [];
  labels: Labels = new Map();
  private marks = new Map<number, Label>();
  private readonly history: Region[][] = [];
  /** What was selected before each widening. */
  private trail: HTMLElement[] = [];

  constructor(
    readonly stage: Stage,
    regions: Region[],
  ) {
    this.show(regions);
  }

  get regions(): Region[] {
    return [...this.marks];
  }

  /** The element that the keys move from. */
  get focus(): HTMLElement | undefined {
    return this.selected[0];
  }

  select(elements: HTMLElement[], trail: HTMLElement[] = []): void {
    [this.selected, this.trail] = [elements, trail];
    this.stage.flag('selected', elements);
  }

  toggle(element: HTMLElement): void {
    const others = this.selected.filter((other) => other !== element);
    this.select(others.length < this.selected.length ? others : [element, ...others]);
  }

  /** Moves to the next or the previous of `stops` outside the selection. */
  step(direction: 1 | -1, stops = this.stage.stops): void {
    const { focus } = this;
    const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const beyond = (stop: HTMLElement) =>
      (!focus || focus.compareDocumentPosition(stop) === side) && stop.checkVisibility();
    const next = direction > 0 ? stops.find(beyond) : stops.findLast(beyond);
    if (!next) return;
    this.select([next]);
    next.scrollIntoView({ block: 'nearest' });
  }

  widen(): void {
    const parent = this.focus && this.stage.parentOf(this.focus);
    if (parent) this.select([parent], [...this.trail, this.focus!]);
  }

  narrow(): void {
    const inner = this.trail.at(-1) ?? (this.focus?.firstElementChild as HTMLElement | null);
    if (inner) this.select([inner], this.trail.slice(0, -1));
  }

  selectSimilar(): void {
    const { focus } = this;
    if (focus) this.select([focus, ...this.stage.similarTo(focus).filter((other) => other !== focus)], this.trail);
  }

  /** Gives the selection one label throughout. Returns a reason if it cannot. */
  mark(label: Label): string | undefined {
    if (!this.focus) return 'Select something first: click it, or press ↓.';
    const selected = new Set(this.selected);
    const inside = new Set<HTMLElement | null>();
    const marks = new Map(this.marks);
    for (const [index, element] of this.stage.elements) {
      if (inside.has(element.parentElement)) marks.delete(index);
      else if (selected.has(element)) {
        // In the annotation format a mark wins over a zone.
        if (label === 'neutral' && this.isInMark(element)) return '“Either” cannot lie inside a marked region.';
        if (label === (this.labels.get(element.parentElement!) ?? 'developer')) marks.delete(index);
        else marks.set(index, label);
      } else continue;
      inside.add(element);
    }
    this.replace([...marks]);
    return undefined;
  }

  replace(regions: Region[]): void {
    this.history.push(this.regions);
    this.show(regions);
  }

  undo(): string | undefined {
    const earlier = this.history.pop();
    if (earlier) this.show(earlier);
    return earlier ? undefined : 'There is nothing to undo.';
  }

  show(regions: Region[]): void {
    this.marks = new Map(regions);
    this.labels = this.stage.labelsUnder(this.marks);
    this.stage.paint(this.labels);
  }

  private isInMark(element: HTMLElement): boolean {
    const parent = this.stage.parentOf(element);
    if (!parent) return false;
    return (this.marks.get(this.stage.sources.get(parent)!.index) ?? 'neutral') !== 'neutral' || this.isInMark(parent);
  }
}
