// The way into a frame: the DevTools session of its process, and an isolated world in its document.

import type { CDPSession, Frame, Page } from 'playwright-core';
import { createMemory, elementById, type Memory, rememberRoot } from './in-page/memory.js';
import { sightReader } from './in-page/sight.js';

const KEY = `Symbol.for('prismata')`;
const MEMORY = `(globalThis[${KEY}] ??= (${createMemory})(${sightReader}))`;
type InPage<Args extends unknown[], Result> = (this: Memory, ...args: Args) => Result;

export class World {
  /** A context's number may name another document after a navigation. A handle on its memory never does. */
  private memory: string | undefined;
  /** A function is compiled once a document, so that it gets faster with use. */
  private readonly compiled = new Set<string>();

  private constructor(
    readonly session: CDPSession,
    readonly frameId: string,
    private readonly contextId: number,
  ) {}

  static async open(session: CDPSession, frameId: string): Promise<World> {
    const { executionContextId } = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'prismata' });
    const world = new World(session, frameId, executionContextId);
    session.send('Runtime.evaluate', { expression: MEMORY, contextId: executionContextId }).then(
      ({ result }) => (world.memory = result.objectId),
      () => (world.memory = 'gone'),
    );
    return world;
  }

  async call<Args extends unknown[], Result>(inPage: InPage<Args, Result>, ...args: Args): Promise<Awaited<Result>> {
    const values = args.map((value) => ({ value }));
    return (await this.run(inPage, values, true)).value;
  }

  /** Lends the protocol's handle on an element of the latest walk. */
  async withElement<T>(id: number, use: (objectId: string) => Promise<T>): Promise<T> {
    const { objectId } = await this.run(elementById, [{ value: id }], false);
    if (!objectId) throw new Error('The element is gone.');
    return use(objectId).finally(() => this.release(objectId));
  }

  /** Gives later walks a closed shadow root, which no script can get from its host. */
  async reveal(backendNodeId: number): Promise<void> {
    const { object } = await this.session.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId: this.contextId,
    });
    await this.run(rememberRoot, [{ objectId: object.objectId }], true);
    this.release(object.objectId!);
  }

  private release(objectId: string): void {
    this.session.send('Runtime.releaseObject', { objectId }).catch(() => undefined);
  }

  private async run(inPage: InPage<never, unknown>, args: object[], returnByValue: boolean) {
    const { name } = inPage;
    const source = this.compiled.has(name) ? '' : `??= ${inPage}`;
    this.compiled.add(name);
    const { result, exceptionDetails } = await this.session.send('Runtime.callFunctionOn', {
      functionDeclaration: `function (...args) { const memory = globalThis[${KEY}]; return (memory['${name}()'] ${source}).apply(memory, args); }`,
      ...(this.memory ? { objectId: this.memory } : { executionContextId: this.contextId }),
      arguments: args,
      returnByValue,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }
}

interface Target {
  session: CDPSession;
  frameId: string;
}

const targets = new WeakMap<Page | Frame, Promise<Target>>();

function targetOf(page: Page, owner: Page | Frame): Promise<Target> {
  async function attach(): Promise<Target> {
    const session = await page.context().newCDPSession(owner);
    session.on('close', () => targets.delete(owner));
    // Neither waits for the page, which may be busy.
    session.send('DOM.enable').catch(() => undefined);
    return { session, frameId: (await session.send('Target.getTargetInfo')).targetInfo.targetId };
  }
  let target = targets.get(owner);
  if (!target) {
    targets.set(owner, (target = attach()));
    target.catch(() => targets.delete(owner));
  }
  return target;
}

export const mainTarget = (page: Page): Promise<Target> => targetOf(page, page);

export const mainFrameId = async (page: Page): Promise<string> => (await targetOf(page, page)).frameId;

/** Whether a frame, named as the protocol names it, lies in a page. */
export function holdsFrame(page: Page, frameId: string): Promise<boolean> {
  const owners = [page, ...page.frames().filter((frame) => frame.parentFrame())];
  const asked = owners.map(async (owner) =>
    (await targetOf(page, owner)).session.send('DOM.getFrameOwner', { frameId }),
  );
  return Promise.any(asked).then(Boolean, () => false);
}

const mainWorlds = new WeakMap<Page, Promise<World>>();

/** Opens the world of the page's present document. Doing so early saves the next capture the wait. */
export function openMainWorld(page: Page): Promise<World> {
  const world = targetOf(page, page).then(({ session, frameId }) => World.open(session, frameId));
  mainWorlds.set(page, world);
  world.catch(() => mainWorlds.delete(page));
  return world;
}

/** The world that was opened last. Its document may be gone. */
export const latestMainWorld = (page: Page): Promise<World> | undefined => mainWorlds.get(page);

/** The world of the document in a frame element, if it holds one. */
export async function frameWorld(page: Page, parent: World, id: number): Promise<World | undefined> {
  const { node } = await parent.withElement(id, (objectId) => parent.session.send('DOM.describeNode', { objectId }));
  const { frameId, contentDocument } = node;
  if (!frameId) return undefined;
  if (contentDocument) return World.open(parent.session, frameId);
  // A frame in another process is a target of its own, and attaching fails for every other frame.
  const inProcesses = page.frames().filter((frame) => frame.parentFrame());
  const { session } = await Promise.any(
    inProcesses.map(async (frame) => {
      const target = await targetOf(page, frame);
      return target.frameId === frameId ? target : Promise.reject();
    }),
  );
  return World.open(session, frameId);
}
