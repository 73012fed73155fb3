// What a reader can see. Sizes are the dearest part of a walk, so they are read only where they can matter.

import type { Known } from './memory.js';

/**
 * `illegible` and `invisible` hold for the element alone. `unseen` (clipped away or transparent) and `undisplayed` hold
 * for all that is in it. A screen reader still reads what is `illegible` or `unseen`.
 */
export type Sight = 'seen' | 'illegible' | 'invisible' | 'unseen' | 'undisplayed';

export function sightReader(parentOf: (this: Node) => Element | null): (known: Known, above: Sight) => Sight {
  const { checkVisibility, getBoundingClientRect, hasAttribute, querySelectorAll } = Element.prototype;
  const SEEN = { opacityProperty: true, visibilityProperty: true };
  const { scrollX, scrollY } = window;
  const { documentElement, body } = document;
  const backdrops = new Map<Element, string | undefined>();
  let scrolled: Element[] | undefined;

  function fadedOrClipped(style: CSSStyleDeclaration): boolean {
    const { clip, clipPath, opacity } = style;
    if (Number(opacity) < 0.1) return true;
    if (clipPath !== 'none' && /^inset\((50|100)%\)$/.test(clipPath)) return true;
    return clip !== 'auto' && /^rect\(([01]px,? ?){4}\)$/.test(clip) && /absolute|fixed/.test(style.position);
  }

  function collapsed(element: Element, style: CSSStyleDeclaration, width: number, height: number): boolean {
    if (width === 0 && height === 0 && (element as HTMLElement).offsetHeight > 1) return true;
    if (!((width <= 1 && style.overflowX !== 'visible') || (height <= 1 && style.overflowY !== 'visible')))
      return false;
    // A dialog is often a fixed child of a box with no size, which does not clip it.
    const children = [...querySelectorAll.call(element, ':scope > *')];
    return element !== body && !children.some((child) => getComputedStyle(child).position === 'fixed');
  }

  /** The plain colour behind an element's text. Behind a positioned box, there may be a picture. */
  function backdropOf(element: Element, style: CSSStyleDeclaration): string | undefined {
    const { backgroundColor } = style;
    if (style.backgroundImage !== 'none') return undefined;
    if (backgroundColor !== 'rgba(0, 0, 0, 0)') return backgroundColor;
    const parent = style.position === 'static' && parentOf.call(element);
    if (!parent) return undefined;
    if (!backdrops.has(parent)) backdrops.set(parent, backdropOf(parent, getComputedStyle(parent)));
    return backdrops.get(parent);
  }

  function illegible(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
    if (Number.parseFloat(style.fontSize) < 3 || Number.parseFloat(style.textIndent) < -500) return true;
    const { color } = style;
    if (color.endsWith(', 0)') && color.startsWith('rgba') && style.backgroundClip !== 'text') return true;
    const suspect = color === 'rgb(255, 255, 255)' || hasAttribute.call(element, 'style');
    if (suspect && color === backdropOf(element, style)) return true;
    if (box.bottom + scrollY >= 0 && (box.right + scrollX >= 0 || style.direction === 'rtl')) return false;
    // What a reader has scrolled out of a panel is not hidden.
    scrolled ??= [...document.querySelectorAll('body, body :not(form)')].filter(
      (box) => box.scrollTop || box.scrollLeft,
    );
    return !scrolled.some((panel) => panel !== document.scrollingElement && panel.contains(element));
  }

  return (known, above) => {
    const { element } = known;
    const style = (known.style ??= getComputedStyle(element));
    if (!checkVisibility.call(element, SEEN)) {
      const { display, visibility } = style;
      if (display === 'none') return 'undisplayed';
      if (visibility !== 'visible') return 'invisible';
      if (display === 'contents') return above === 'unseen' ? above : 'seen';
      return checkVisibility.call(element) ? 'unseen' : 'undisplayed';
    }
    if (above === 'unseen') return above;
    if (element === documentElement) return 'seen';
    if (fadedOrClipped(style)) return 'unseen';
    if (!known.hasText) {
      if (style.overflow === 'visible') return 'seen';
      const { offsetWidth, offsetHeight } = element as HTMLElement;
      return collapsed(element, style, offsetWidth, offsetHeight) ? 'unseen' : 'seen';
    }
    const box = getBoundingClientRect.call(element);
    if (collapsed(element, style, box.width, box.height)) return 'unseen';
    return illegible(element, style, box) ? 'illegible' : 'seen';
  };
}
