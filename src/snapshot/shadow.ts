// Declarative shadow roots: turns a host's `<template shadowrootmode>` and its children into the flat tree.

import { attribute, type ElementNode, isFrame, type PageNode } from './model.js';

const BUILT_IN_HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

// Chromium writes `shadowmode` into MHTML files.
export function declaresShadowRoot(node: PageNode, host: ElementNode): node is ElementNode {
  if (node.tag !== 'template' || !(host.tag.includes('-') || BUILT_IN_HOSTS.test(host.tag))) return false;
  return /^(open|closed)$/i.test(attribute(node, 'shadowrootmode') ?? attribute(node, 'shadowmode') ?? '');
}

interface Slot {
  element: ElementNode;
  hostDistance: number;
  assigned: PageNode[];
}

// Inner hosts are flattened first, so their slots stand among those of the root around them.
const claimedSlots = new WeakSet<ElementNode>();

/** Children that no slot takes are not rendered; they stay in the tree, hidden, after the shadow content. */
export function attachShadowRoot(host: ElementNode, template: ElementNode): void {
  const slots = new Map<string, Slot>();
  function findSlots(parent: ElementNode, hostDistance: number): void {
    for (const element of parent.children) {
      if (element.tag === null || (isFrame(parent) && element.facts?.scoped)) continue;
      if (element.tag === 'slot' && !claimedSlots.has(element)) {
        claimedSlots.add(element);
        const name = attribute(element, 'name') ?? '';
        if (!slots.has(name)) slots.set(name, { element, hostDistance, assigned: [] });
      }
      findSlots(element, hostDistance + 1);
    }
  }
  findSlots(template, 2);

  const unassigned: ElementNode[] = [];
  const seenOfTag = new Map<string, number>();
  for (const child of host.children) {
    if (child === template) continue;
    const slot = slots.get((child.tag !== null && attribute(child, 'slot')) || '');
    slot?.assigned.push(child);
    if (child.tag === null) continue;
    const nthOfType = (seenOfTag.get(child.tag) ?? 0) + 1;
    seenOfTag.set(child.tag, nthOfType);
    child.facts = { ...child.facts, slotted: { hostDistance: slot?.hostDistance ?? 1, nthOfType } };
    if (!slot) unassigned.push(child);
    if (!slot || slot.element.facts?.hidden) hideAll(child);
  }
  for (const { element, assigned } of slots.values()) if (assigned.length) element.children = assigned;
  for (const child of template.children) if (child.tag !== null) child.facts = { ...child.facts, scoped: true };
  host.children = [...template.children, ...unassigned];
}

export function hideAll(element: ElementNode): ElementNode {
  element.facts = { ...element.facts, hidden: true };
  for (const child of element.children) if (child.tag !== null) hideAll(child);
  return element;
}
