// What a reader can see. Computed styles are the dearest part of a walk, so they are read only where they can matter.

/** `illegible`: only the element's own text is hidden. `unseen`: a child may show again. `gone`: none can. */
export type Sight = 'seen' | 'illegible' | 'unseen' | 'gone';

export function sightReader(): (element: Element, above: Sight, hasText: boolean) => Sight {
  const { checkVisibility, getBoundingClientRect, hasAttribute, querySelectorAll } = Element.prototype;
  const SEEN = { opacityProperty: true, visibilityProperty: true };
  const { scrollX, scrollY } = window;
  const { documentElement, body } = document;
  let scrolled: Element[] | undefined;

  function clippedAway(style: CSSStyleDeclaration): boolean {
    const { clip, clipPath } = style;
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

  function illegible(element: Element, style: CSSStyleDeclaration, { right, bottom }: DOMRect): boolean {
    if (Number.parseFloat(style.fontSize) < 2 || Number.parseFloat(style.textIndent) < -500) return true;
    if (style.color.endsWith(', 0)') && style.color.startsWith('rgba') && style.backgroundClip !== 'text') return true;
    if (bottom + scrollY >= 0 && (right + scrollX >= 0 || style.direction === 'rtl')) return false;
    // What a reader has scrolled out of a panel is not hidden.
    scrolled ??= [...document.querySelectorAll('body, body :not(form)')].filter(
      (box) => box.scrollTop || box.scrollLeft,
    );
    return !scrolled.some((panel) => panel !== document.scrollingElement && panel.contains(element));
  }

  return (element, above, hasText) => {
    if (!checkVisibility.call(element, SEEN)) {
      const { display, visibility } = getComputedStyle(element);
      if (display === 'none') return 'gone';
      return display === 'contents' && visibility === 'visible' ? above : 'unseen';
    }
    if (element === documentElement) return 'seen';
    const box = hasText ? getBoundingClientRect.call(element) : undefined;
    const width = box ? box.width : (element as HTMLElement).offsetWidth;
    const height = box ? box.height : (element as HTMLElement).offsetHeight;
    const tiny = width <= 1 || height <= 1;
    if (!(box || tiny || hasAttribute.call(element, 'style'))) return 'seen';
    const style = getComputedStyle(element);
    if (clippedAway(style) || (tiny && collapsed(element, style, width, height))) return 'gone';
    return box && illegible(element, style, box) ? 'illegible' : 'seen';
  };
}
