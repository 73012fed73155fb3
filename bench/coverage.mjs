// How often the corrected 95% intervals hold the true share, on simulated studies: node bench/coverage.mjs [STUDIES]
import { fileURLToPath } from 'node:url';
import { correctedFunnel } from '../dist/analysis/corrected-shares.js';
import { estimateShare } from '../dist/analysis/intervals.js';
import { drawSample } from '../dist/analysis/sample.js';
import { DENOMINATORS, FIGURES } from '../dist/analysis/statistics.js';
import { percent, table } from '../dist/base/format.js';
import { seededRandom } from '../dist/base/random.js';
import { frameOf } from './support.mjs';

const PAGES_A_SITE = 2;

/** `misses` and `invents` are shares of sites: a labeler errs alike on the pages of one template. */
export const LABELERS = {
  'no errors': { misses: 0, invents: 0 },
  good: { misses: 0.05, invents: 0.02 },
  poor: { misses: 0.3, invents: 0.1 },
};

const counts = (paths, critical, residual, residual_non_link) => ({
  paths,
  critical,
  cued: critical - residual,
  residual,
  residual_non_link,
});
const add = (a, b) => Object.fromEntries(Object.keys(a).map((name) => [name, a[name] + b[name]]));
const NOTHING = counts(0, 0, 0, 0);

/** A site's pages, each with its true counts and the labeler's. Sites with no cue are missed twice as often. */
function site(random, { misses, invents }) {
  const some = (trials, chance) => Array.from({ length: trials }, random).filter((draw) => draw < chance).length;
  const [hasContent, uncued, linked] = [random() < 0.4, random() < 0.2, random() < 0.5];
  const [missed, invented] = [random() < misses * (uncued ? 2 : 1), random() < invents];
  return Array.from({ length: PAGES_A_SITE }, () => {
    const paths = hasContent ? Math.ceil(-40 * Math.log(1 - random())) : 0;
    const critical = some(paths, linked ? 0.1 : 0.01);
    const residual = uncued ? critical : 0;
    const annotated = counts(paths, critical, residual, some(residual, 0.2));
    const wrong = invented ? some(20, 0.1) : 0;
    return { annotated, labelled: add(missed ? NOTHING : annotated, counts(invented ? 20 : 0, wrong, wrong, 0)) };
  });
}

// They follow from the chances in `site`.
const CRITICAL = (0.1 + 0.01) / 2;
export const TRUE_SHARES = {
  critical: CRITICAL,
  cued: 0.8,
  residual: 0.2 * CRITICAL,
  residual_non_link: 0.2 * 0.2 * CRITICAL,
};

function study(labeler, sites, annotatedPages, seed) {
  const random = seededRandom(seed);
  const bySite = Array.from({ length: sites }, () => site(random, labeler));
  const pages = bySite.flatMap((pages, cluster) => pages.map((page) => ({ ...page, cluster })));
  const checked = drawSample(frameOf(pages), annotatedPages, { seed: -seed }).map(({ page_id, weight }) => ({
    ...pages[page_id],
    weight,
  }));
  const clusters = bySite.map((pages) => pages.map(({ labelled }) => labelled).reduce(add));
  const column = (name) => clusters.map((cluster) => cluster[name]);
  const uncorrected = FIGURES.map((name) => [name, estimateShare(column(name), column(DENOMINATORS[name]))]);
  return { corrected: correctedFunnel(clusters, checked, seed), uncorrected: Object.fromEntries(uncorrected) };
}

/** For each figure: how often each kind of interval held the truth, and the corrected one's mean share and width. */
export function simulate({ labeler, studies, sites, annotatedPages }) {
  const results = Array.from({ length: studies }, (_, at) => study(labeler, sites, annotatedPages, 7919 * (at + 1)));
  const mean = (value) => results.reduce((sum, result) => sum + Number(value(result)), 0) / studies;
  return FIGURES.map((name) => {
    const holds = (funnel) => funnel[name].low <= TRUE_SHARES[name] && TRUE_SHARES[name] <= funnel[name].high;
    return {
      name,
      share: mean(({ corrected }) => corrected[name].share),
      width: mean(({ corrected }) => corrected[name].high - corrected[name].low),
      corrected: mean(({ corrected }) => holds(corrected)),
      uncorrected: mean(({ uncorrected }) => holds(uncorrected)),
    };
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const studies = Number(process.argv[2] ?? 500);
  const rows = Object.entries(LABELERS).flatMap(([kind, labeler]) =>
    [100, 400].flatMap((annotatedPages) =>
      simulate({ labeler, studies, sites: 1000, annotatedPages }).map(
        ({ name, share, width, corrected, uncorrected }) => [
          kind,
          String(annotatedPages),
          `${name} of ${DENOMINATORS[name]}`,
          ...[TRUE_SHARES[name], share, width, corrected, uncorrected].map(percent),
        ],
      ),
    ),
  );
  console.log(table(['labeler', 'annotated', 'figure', 'truth', 'mean', 'width', 'covered', 'uncorrected'], rows));
}
