// What the annotation page and its server say to each other. Elements are named by their index in the page model.

import type { Origin } from '../../../annotations/origin.js';

export type WorkMode = 'annotate' | 'settle' | 'review';
export type Label = Origin | 'neutral';

/** A label holds for an element and all below it, down to the next region. */
export type Region = [element: number, label: Label];

export interface ShownElement {
  index: number;
  tag: string;
  attributes: [name: string, value: string][];
  children: (ShownElement | string)[];
}

export interface Worklist {
  mode: WorkMode;
  annotator?: string;
  pages: { page_id: string; title: string; done: boolean }[];
}

export interface Answer {
  regions: Region[];
  /** Everything else on the page is the developer's. */
  done: boolean;
}

export interface ShownPage extends Answer {
  root: ShownElement;
  /** The text of its `<style>` elements. */
  css: string;
  /** Other annotators' answers when settling, the labeler's when reviewing, and none when annotating. */
  opinions: { name: string; regions: Region[] }[];
}
