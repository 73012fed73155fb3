// A study small enough to count by eye, with labels that its markup dictates.

import { attribute } from '../../src/snapshot/index.js';
import { labelStudyWith, Views } from '../../src/store/index.js';
import { htmlCapture, studyOf } from '../support/study.js';

/** The auditor believes `data-by`; the judge locks on the given class names. */
export const scripted = (name = 'scripted', cues = ['cue']) => ({
  name,
  judge: {
    decide: ({ step }) =>
      cues.includes(step.class)
        ? { origin: 'user', cue: { kind: 'class', text: step.class } }
        : { origin: 'developer' },
  },
  auditor: {
    audit({ elements }) {
      const origins = [];
      for (const element of elements) {
        origins.push(attribute(element, 'data-by') ?? origins[element.parent?.index] ?? 'developer');
      }
      return { origins };
    },
  },
});

export async function scriptedStudy(pages, labeler = scripted()) {
  const study = await studyOf(pages);
  await labelStudyWith(study, labeler);
  return study;
}

export const ask = (study, sql, options = {}) => Views.with(study, options, (views) => views.rows(sql));

// paths and critical: headline 4 and 1, self 4 and 3, region 1 and 1, node 6 and 3. All are cued.
export const CUED = `<html lang="en"><nav><a href="/">Home</a></nav>
  <ul class="cue" data-by="user">
    <li>Plain words</li>
    <li>See <a href="/x">this link</a></li>
    <li><button>Vote</button></li>
  </ul>`;

// paths, critical and non-link: headline 9, 3, 1; self 9, 7, 2; region 3, 2, 1; node 12, 6, 2. None is cued.
export const UNCUED = `<html lang="de"><h1>Stall</h1>
  <div class="box" data-by="hosted">
    <p>Buy <a href="/a">here</a></p>
    <p>or <button>now</button></p>
    <p>More <a href="/b">there</a></p>
    <p>Plain</p>
  </div>
  <div data-by="external"></div>
  <div data-by="user"><span><a href="/u">A name</a></span></div>`;

export const PAGES = [
  htmlCapture('https://a.example/', CUED, { rank: 100, category: 'forum' }),
  htmlCapture('https://www.a.example/about', '<p>Only the operator writes here.</p>', { rank: 100, category: 'forum' }),
  htmlCapture('https://b.example/', UNCUED, { rank: 101, category: 'shop' }),
  // Nothing below is counted.
  htmlCapture('https://copy-of-b.example/', UNCUED),
  htmlCapture('https://down.example/', '', { outcome: 'timeout', body: undefined }),
  htmlCapture('https://c.example/', UNCUED, { mode: 'rendered', capturedAt: '2026-01-01T00:00:00Z' }),
  htmlCapture('https://unsure.example/', '<p data-by="unknown">Labelling failed <a href="/">here</a></p>'),
];

export const HOSTILE = `</script></svg>"'><img src=//evil.test/x onerror=alert(1)> &amp; %MODE% \`$\{alert(2)}\``;
const escaped = HOSTILE.replace(/[&<"]/g, (char) => `&#${char.charCodeAt(0)};`);
export const HOSTILE_PAGE = `<div aria-label="${escaped}" data-by="user"><p>${escaped}<button></button></p></div>`;
