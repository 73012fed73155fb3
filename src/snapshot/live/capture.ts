// A live page to the page model: one walk in each frame, joined at the frame elements.

import type { CDPSession, Page } from 'playwright-core';
import { DeadlineError, within } from '../../base/deadline.js';
import { buildSnapshot } from '../build.js';
import {
  appendElement,
  attribute,
  checkLimits,
  type ElementNode,
  MAX_DEPTH,
  MAX_ELEMENTS,
  MAX_PAGE_BYTES,
  PageLimitError,
  type PageNode,
  type Snapshot,
} from '../model.js';
import { hideAll } from '../shadow.js';
import { countNodes, revealClosedRoots } from './closed-roots.js';
import { type Mirrored, mirrorOf, treeOf } from './mirror.js';
import { frameWorld, latestMainWorld, openMainWorld, type World } from './world.js';

export interface CaptureOptions {
  /** For the whole capture, which then throws a `DeadlineError`. Default 30 s. */
  timeoutMs?: number;
  /** For each frame, which is then listed as unread. Default 3 s. */
  frameTimeoutMs?: number;
  /** Keep what only serves to draw the page again: style sheets, SVG outlines and `srcset`. Default true. */
  appearance?: boolean;
  /**
   * For a page that is captured again and again with the same options: the latest snapshot, or null at first. The
   * result is the same, but markup that has not changed is not read again.
   */
  previous?: Snapshot | null;
  /**
   * With `previous`: guess that what a reader sees has changed only where the markup has, and look for no new closed
   * shadow roots. Rely on the result only if the next capture is the same.
   */
  draft?: boolean;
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
  /** What the next capture builds on: the answer's number, its elements, and the frames' documents by element id. */
  readonly answer: number;
  readonly mirrored: Map<number, Mirrored>;
  readonly hasFrames: boolean;
  readonly frames: Map<number, LiveDocument>;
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
    const earlier = (options.previous?.root as LiveElement | undefined)?.document;
    let reading = new Reading(page, options);
    const world = await latestMainWorld(page)?.catch(() => undefined);
    let top =
      (world &&
        (await unlessGone(reading.document(world, 0, undefined, earlier?.world === world ? earlier : undefined)))) ??
      (await reading.document(await openMainWorld(page), 0));
    if (await reading.findsClosedRoots()) {
      reading = new Reading(page, options);
      top = await reading.document(top.world, 0);
    }
    if (top === earlier) return { snapshot: options.previous!, unreadFrames: [] };
    const snapshot = buildSnapshot(top.root, { url: top.url }, 'rendered');
    const unreadFrames = [...reading.unread]
      .filter(([frame]) => frame.index >= 0)
      .map(([frame, reason]) => ({ element: frame.index, url: attribute(frame, 'src') ?? '', reason }));
    return { snapshot, unreadFrames: unreadFrames.sort((a, b) => a.element - b.element) };
  }
  return within(options.timeoutMs ?? 30_000, capture());
}

type Writable<T> = { -readonly [K in keyof T]: T[K] };

/** Whether a capture found nothing different from the `previous` one that it was given. */
export const isSameCapture = ({ elements }: Snapshot, previous: Snapshot): boolean =>
  elements.length === previous.elements.length &&
  (elements as LiveElement[]).every(({ attributes, document }, at) => {
    const earlier = previous.elements[at] as LiveElement;
    // An element that differs in any way is sent again whole.
    return attributes === earlier.attributes && document.url === earlier.document.url;
  });

/** A world answers no more once its frame has gone on to another document. */
const unlessGone = (reading: Promise<LiveDocument>) =>
  reading.catch((error) => {
    if (error instanceof PageLimitError || error instanceof DeadlineError) throw error;
    return undefined;
  });

class Reading {
  readonly unread = new Map<ElementNode, UnreadFrame['reason']>();
  private readonly processes = new Map<CDPSession, { worlds: World[]; reached: number; present?: Promise<number> }>();
  private elements = 0;
  private characters = 0;

  constructor(
    private readonly page: Page,
    private readonly options: CaptureOptions,
  ) {}

  async document(world: World, depth: number, frameTimeoutMs?: number, earlier?: LiveDocument): Promise<LiveDocument> {
    const { session } = world;
    const limits = {
      depth: MAX_DEPTH - depth,
      elements: MAX_ELEMENTS - this.elements,
      characters: MAX_PAGE_BYTES - this.characters,
      appearance: this.options.appearance ?? true,
      since: this.options.previous === undefined ? undefined : (earlier?.answer ?? 0),
      draft: this.options.draft ?? false,
    };
    const walked = mirrorOf(world, limits);
    const present = this.processes.has(session) || (limits.draft && earlier) ? undefined : countNodes(session);
    present?.catch(() => undefined);
    // The top document's tree is built while the browser counts. A frame has to give both answers in time.
    const mirror = frameTimeoutMs ? (await within(frameTimeoutMs, Promise.all([walked, present])))[0] : await walked;
    const process = this.processes.get(session) ?? { worlds: [], reached: 0, present };
    this.processes.set(session, process);
    process.worlds.push(world);
    process.reached += mirror.nodes;
    if (mirror.exceeded === 'too_deep') checkLimits(Number.POSITIVE_INFINITY, 0);
    if (mirror.exceeded) {
      const most = `${MAX_ELEMENTS} elements or ${MAX_PAGE_BYTES / 2 ** 20} MiB`;
      throw new PageLimitError('too_large', `The page has over ${most}.`);
    }
    this.characters += mirror.characters;

    const { token, url, answer } = mirror;
    const isSame = earlier?.url === url && earlier.root.id === mirror.root && !mirror.elements.size;
    // Only a lone document can be shared between snapshots: joining frames alters the elements.
    if (isSame && !depth && !earlier.hasFrames) return Object.assign(earlier, { answer });

    const mirrored = earlier?.answer ? earlier.mirrored : mirror.elements;
    if (mirrored !== mirror.elements) for (const [id, element] of mirror.elements) mirrored.set(id, element);
    const document = { world, token, url, answer, mirrored, frames: new Map() } as unknown as Writable<LiveDocument>;
    const { root, frames, size } = treeOf(document, mirror.root, depth);
    Object.assign(document, { root, hasFrames: frames.length > 0 });
    // Once most of what is kept has left the page, the next capture starts afresh.
    if (mirrored.size > 2 * size) document.answer = 0;
    this.elements += size;
    await Promise.all(frames.map(([frame, depth]) => this.fill(frame, depth, earlier?.frames.get(frame.id))));
    return document;
  }

  private async fill(frame: LiveElement, depth: number, earlier: LiveDocument | undefined): Promise<void> {
    const timeoutMs = this.options.frameTimeoutMs ?? 3000;
    try {
      let document = earlier && (await unlessGone(this.document(earlier.world, depth, timeoutMs, earlier)));
      if (!document) {
        const world = await within(timeoutMs, frameWorld(this.page, frame.document.world, frame.id));
        if (!world) return;
        document = await this.document(world, depth, timeoutMs);
      }
      frame.document.frames.set(frame.id, document);
      const { url, root } = document;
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
    const found = [...this.processes].map(
      async ([session, { worlds, reached, present }]) =>
        reached !== ((await present) ?? reached) && revealClosedRoots(session, worlds),
    );
    return (await Promise.all(found)).includes(true);
  }
}

const isEmpty = (node: PageNode): boolean => node.tag !== null && node.children.length === 0;
