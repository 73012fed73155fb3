// Closed shadow roots. Only the protocol sees them, and asking it for the whole tree costs more than a walk does.
// So it first counts the nodes of a process, and is asked for the tree only if the walks reached fewer.

import type { CDPSession } from 'playwright-core';
import type { World } from './world.js';

/** Counts through every shadow root and every frame of the session's process. */
export async function countNodes(session: CDPSession): Promise<number> {
  const { searchId, resultCount } = await session.send('DOM.performSearch', { query: '' });
  session.send('DOM.discardSearchResults', { searchId }).catch(() => undefined);
  return resultCount;
}

/** Hands each closed root to the world of its document, and tells whether there was any. */
export async function revealClosedRoots(session: CDPSession, worlds: readonly World[]): Promise<boolean> {
  const { documents, strings } = await session.send('DOMSnapshot.captureSnapshot', { computedStyles: [] });
  const revealed = documents.flatMap(({ frameId, nodes: { shadowRootType, parentIndex, backendNodeId } }) => {
    const world = worlds.find((world) => world.frameId === strings[frameId]);
    if (!world || !shadowRootType) return [];
    // The tree is flat and shows no roots, so any parent of a node in a closed root may be its host.
    const closed = shadowRootType.index.filter((_, at) => strings[shadowRootType.value[at]!] === 'closed');
    return [...new Set(closed.map((node) => parentIndex![node]!))].map(async (parent) => {
      const { node } = await session.send('DOM.describeNode', { backendNodeId: backendNodeId![parent], depth: 0 });
      const root = node.shadowRoots?.find((root) => root.shadowRootType === 'closed');
      if (root) await world.reveal(root.backendNodeId);
    });
  });
  await Promise.allSettled(revealed);
  return revealed.length > 0;
}
