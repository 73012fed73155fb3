// Media queries, answered for a desktop's screen. Only its width is known; any other question is answered no.

import { squash } from '../base/text.js';

export const VIEWPORT = { width: 1280, height: 1024 };

const PIXELS_AN_EM = 16;
const WIDTH_TEST = /^\(\s*(?:(min|max)-width\s*:|width\s*([<>])=?)\s*([\d.]+)(px|r?em)?\s*\)$/;

function holds(condition: string): boolean {
  if (/^((only )?(screen|all))?$/.test(condition)) return true;
  const [, bound, sign, size, unit = 'px'] = WIDTH_TEST.exec(condition) ?? [];
  const pixels = Number(size) * (unit === 'px' ? 1 : PIXELS_AN_EM);
  return bound === 'min' || sign === '>' ? VIEWPORT.width >= pixels : VIEWPORT.width <= pixels;
}

export const matchesMedia = (queries: string): boolean =>
  squash(queries)
    .toLowerCase()
    .split(',')
    .some((query) => query.split(/\band\b/).every((condition) => holds(condition.trim())));
