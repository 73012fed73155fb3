// How the figures were made, and from what.

import { count } from '../../base/format.js';
import { VERSION } from '../../base/package.js';
import { clip } from '../../base/text.js';
import type { Run } from '../../store/study.js';
import type { Views } from '../../store/views.js';
import { MOST_CLUSTERS } from '../clusters.js';
import { sqlFile } from '../sql-files.js';
import { type Html, html, terms } from './html.js';

const MOST_RUNS = 50;

const listed = (values: Record<string, unknown>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${clip(typeof value === 'string' ? value : JSON.stringify(value), 300)}`)
    .join('; ');

const runHtml = (run: Run): Html =>
  html`<article class="example"><header><b>${run.command}</b> ${run.started_at}</header>${terms({
    Labeler: run.label_run,
    Settings: listed(run.settings),
    Versions: listed(run.versions),
  })}</article>`;

export async function methodHtml(views: Views): Promise<Html> {
  const sources = await views.rows<{ source: string; pages: number; first: string; last: string }>(`
    SELECT source, count(*) AS pages, min(captured_at)::DATE AS first, max(captured_at)::DATE AS last
    FROM counted_pages GROUP BY source ORDER BY pages DESC, source`);
  const runs = views.study.runs();
  return html`<p>An <b>auditor</b> reads each whole page and finds the untrusted content. A separate <b>judge</b> then walks
      down from the root and sees only each element’s lineage: the tags and structural attributes of the element and its
      ancestors, and the headings that precede them. Where it finds a cue it locks the subtree. Both are classifiers and make
      mistakes, and no share here is corrected for them; <code>prismata stats --annotations</code> does that.</p>
    <p>Intervals are 95%, from a seeded bootstrap over sites (pooled into ${count(MOST_CLUSTERS)} groups where there are more),
      since the pages of one site share their templates. A Wilson bound widens them where a few large sites decide a share.
      Where fewer than ten sites hold a kind of instance, it assumes that whole sites move together. An interval that ends in an arrow runs past its axis.</p>
    <p>Examples are drawn by a hash, one a site, and read again from the stored pages. They show a lineage as the judge gets it,
      with digits as 0, and leave out the headings that were not the cue. Quoted text was written by third parties.</p>
    <p>The paper is Villa, Ozdarendeli, Tan and Popa, arXiv 2607.08147. Its pages and its labeler differ from this study’s,
      and nothing here is tuned toward its figures.</p>
    ${terms({
      Pages: sources.map(
        ({ source, pages, first, last }) =>
          `${count(pages)} from ${source}, captured ${first === last ? first : `${first} to ${last}`}. `,
      ),
      Mode:
        views.mode === 'static'
          ? 'Static: the HTML as served, with no script run'
          : 'Rendered: the tree that a browser built',
      'Label run': views.labelRun,
      'Written by': `Prismata ${VERSION}`,
    })}
    <details><summary>Runs (${runs.length > MOST_RUNS && `the last ${MOST_RUNS} of `}${count(runs.length)})</summary>${runs.slice(-MOST_RUNS).map(runHtml)}</details>
    <details><summary>SQL of the views</summary><pre>${sqlFile('views')}</pre></details>`;
}
