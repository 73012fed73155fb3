// A live page to the page model: one walk in each frame, joined at the frame elements.

import type { CDPSession, Page } from 'playwright-core';
import { DeadlineError, within } from '../../base/deadline.js';
import { buildSnapshot } from '../build.js';
import {
  appendElement,
  appendText,
  attribute,
  checkLimits,
  createElement,
  type ElementNode,
  isFrame,
  MAX_DEPTH,
  MAX_ELEMENTS,
  MAX_PAGE_BYTES,
  PageLimitError,
  type PageNode,
  type Snapshot,
} from '../model.js';
import { hideAll } from '../shadow.js';
import { countNodes, revealClosedRoots } from './closed-roots.js';
import { type WalkHead, walk } from './in-page/walk.js';
import { frameWorld, mainWorld, type World } from './world.js';

export interface CaptureOptions {
  /** For the whole capture, which then throws a `DeadlineError`. Default 30 s. */
  timeoutMs?: number;
  /** For each frame, which is then listed as unread. Default 3 s. */
  frameTimeoutMs?: number;
  /** Keep what only serves to draw the page again: style sheets, SVG outlines and `srcset`. Default true. */
  appearance?: boolean;
}

export interface UnreadFrame {
  /** The frame element's index in the snapshot. It has no children there. */
  element: number;
  /** Its `src`. */
  url: string;
  reason: 'not_loaded' | 'timeout' | 'too_deep' | 'too_large' | 'detached';
}

export interface LiveDocument {
  readonly world: World;
  readonly token: string;
  readonly url: string;
  readonly root: LiveElement;
}

/** An element that can be found again in the browser. */
export interface LiveElement extends ElementNode {
  /** The same in every capture of its document. */
  readonly id: number;
  readonly document: LiveDocument;
}

export interface LiveCapture {
  snapshot: Snapshot;
  unreadFrames: UnreadFrame[];
}

/** Never changes the page. Throws a `PageLimitError` for a page past the model's limits. */
export function capturePage(page: Page, options: CaptureOptions = {}): Promise<LiveCapture> {
  async function capture(): Promise<LiveCapture> {
    let reading = new Reading(page, options);
    let top = await reading.document(await mainWorld(page), 0);
    if (await reading.findsClosedRoots()) {
      reading = new Reading(page, options);
      top = await reading.document(await mainWorld(page), 0);
    }
    const snapshot = buildSnapshot(top.root, { url: top.url }, 'rendered');
    const unreadFrames = [...reading.unread]
      .filter(([frame]) => frame.index >= 0)
      .map(([frame, reason]) => ({ element: frame.index, url: attribute(frame, 'src') ?? '', reason }));
    return { snapshot, unreadFrames: unreadFrames.sort((a, b) => a.element - b.element) };
  }
  return within(options.timeoutMs ?? 30_000, capture());
}

class Reading {
  readonly unread = new Map<ElementNode, UnreadFrame['reason']>();
  private readonly processes = new Map<CDPSession, { worlds: World[]; reached: number; present: number }>();
  private elements = 0;
  private characters = 0;

  constructor(
    private readonly page: Page,
    private readonly options: CaptureOptions,
  ) {}

  async document(world: World, depth: number, frameTimeoutMs?: number): Promise<LiveDocument> {
    const { session } = world;
    const limits = {
      depth: MAX_DEPTH - depth,
      elements: MAX_ELEMENTS - this.elements,
      characters: MAX_PAGE_BYTES - this.characters,
      appearance: this.options.appearance ?? true,
    };
    const asked = Promise.all([world.call(walk, limits), this.processes.has(session) ? 0 : countNodes(session)]);
    const [answer, present] = await (frameTimeoutMs ? within(frameTimeoutMs, asked) : asked);
    const start = answer.indexOf('\n') + 1;
    const head: WalkHead = JSON.parse(answer.slice(0, start));
    const process = this.processes.get(session) ?? { worlds: [], reached: 0, present };
    this.processes.set(session, process);
    process.worlds.push(world);
    process.reached += head.nodes;
    if (head.exceeded === 'too_deep') checkLimits(Number.POSITIVE_INFINITY, 0);
    if (head.exceeded) {
      const most = `${MAX_ELEMENTS} elements or ${MAX_PAGE_BYTES / 2 ** 20} MiB`;
      throw new PageLimitError('too_large', `The page has over ${most}.`);
    }
    this.characters += answer.length - start;

    const document = { world, token: head.token, url: head.url } as {
      -readonly [K in keyof LiveDocument]: LiveDocument[K];
    };
    let end = start;
    const strings = head.lengths.map((length) => answer.slice(end, (end += length)));
    const frames: [LiveElement, number][] = [];
    const { codes } = head;
    let at = 0;
    const decode = (depth: number): LiveElement => {
      this.elements++;
      const [tag, id, facts] = [strings[codes[at++]!]!, codes[at++]!, strings[codes[at++]!]];
      const element = createElement(tag, [], facts ? JSON.parse(facts) : undefined) as ElementNode & {
        id: number;
        document: LiveDocument;
      };
      element.id = id;
      element.document = document;
      for (let left = codes[at++]!; left > 0; left--) {
        element.attributes.push({ name: strings[codes[at++]!]!, value: strings[codes[at++]!]! });
      }
      while (codes[at] !== -1) {
        if (codes[at]! < 0) appendText(element, strings[-2 - codes[at++]!]!);
        else appendElement(element, decode(depth + 1));
      }
      at++;
      if (isFrame(element)) frames.push([element, depth]);
      return element;
    };
    document.root = codes.length ? decode(depth + 1) : Object.assign(createElement('html'), { id: 0, document });
    await Promise.all(frames.map(([frame, depth]) => this.fill(frame, depth)));
    return document;
  }

  private async fill(frame: LiveElement, depth: number): Promise<void> {
    const timeoutMs = this.options.frameTimeoutMs ?? 3000;
    try {
      const world = await within(timeoutMs, frameWorld(this.page, frame.document.world, frame.id));
      if (!world) return;
      const { url, root } = await this.document(world, depth, timeoutMs);
      const awaited = url === 'about:blank' && /^(?!about:|javascript:)./i.test(attribute(frame, 'src') ?? '');
      if (url.startsWith('chrome-error:') || (awaited && root.children.every(isEmpty))) {
        this.unread.set(frame, 'not_loaded');
        return;
      }
      if (!url.startsWith('about:')) frame.facts = { ...frame.facts, frameUrl: url };
      root.facts = { ...root.facts, scoped: true };
      frame.children = [];
      appendElement(frame, frame.facts?.hidden ? hideAll(root) : root);
    } catch (error) {
      const late = error instanceof DeadlineError;
      this.unread.set(frame, error instanceof PageLimitError ? error.outcome : late ? 'timeout' : 'detached');
    }
  }

  async findsClosedRoots(): Promise<boolean> {
    const short = [...this.processes].filter(([, { reached, present }]) => reached !== present);
    return (await Promise.all(short.map(([session, { worlds }]) => revealClosedRoots(session, worlds)))).includes(true);
  }
}

const isEmpty = (node: PageNode): boolean => node.tag !== null && node.children.length === 0;
