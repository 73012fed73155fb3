// How often the 95% intervals hold the true share. The sites of a study, or synthetic ones, stand for the population,
// and samples are drawn from them with replacement.
//
//   node bench/study-coverage.mjs [STUDY] [--of stats|compare|corrected] [--sites 100,300] [--samples 1000] [--reading self]

import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { MOST_CLUSTERS } from '../dist/analysis/clusters.js';
import { correctedFunnel } from '../dist/analysis/corrected-shares.js';
import { estimateDifference } from '../dist/analysis/intervals.js';
import { drawSample } from '../dist/analysis/sample.js';
import { COUNTS, DENOMINATORS, estimateFigures, FIGURES, sharesOf } from '../dist/analysis/statistics.js';
import { count, percent, table } from '../dist/base/format.js';
import { groupBy, sum } from '../dist/base/group.js';
import { seededRandom } from '../dist/base/random.js';
import { Study, Views } from '../dist/store/index.js';
import { frameOf } from './support.mjs';

const SYNTHETIC_SITES = 20_000;

function totalOf(rows) {
  const total = { paths: 0, critical: 0, cued: 0, residual: 0, residual_non_link: 0 };
  for (const row of rows) for (const name of COUNTS) total[name] += row[name];
  return total;
}
const shareOf = (counts, name) => counts[name] / counts[DENOMINATORS[name]];
const successes = (random, trials, chance) =>
  Array.from({ length: trials }, random).filter((draw) => draw < chance).length;
const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Each gives a site's paths, the chance that one is critical, and the chance that a critical one has no cue. */
export const SHAPES = {
  even: (random) => [20 + 40 * random(), 0.1 + 0.2 * random(), 0.5 * random()],
  lognormal: (random) => [Math.exp(2.5 + 1.5 * normal(random)), 0.5 * random() ** 4, random() ** 7],
  pareto: (random) => [Math.min(5000, 5 / (1 - random()) ** (1 / 1.2)), 0.4 * random() ** 3, random() ** 6],
  'large sites riskier': (random) => {
    const paths = Math.exp(2.5 + 1.3 * normal(random));
    return [paths, (random() ** 3 * paths) / (paths + 150), random() ** 4];
  },
};

/** A population is a list of sites, and a site a list of its pages' counts. */
export function syntheticSites(shape) {
  const random = seededRandom(1);
  return Array.from({ length: SYNTHETIC_SITES }, () => {
    const [size, criticalChance, uncuedChance] = shape(random);
    const paths = Math.ceil(size);
    const critical = successes(random, paths, criticalChance);
    const residual = successes(random, critical, uncuedChance);
    return [
      { paths, critical, cued: critical - residual, residual, residual_non_link: successes(random, residual, 0.3) },
    ];
  });
}

async function studySites(dir, reading) {
  const sql = `SELECT site, ${COUNTS} FROM page_counts WHERE reading = $reading ORDER BY site, page_id`;
  const pages = await Views.with(Study.open(dir), {}, (views) => views.rows(sql, { reading }));
  if (!pages.length) throw new Error(`${dir} has no counted page in the reading "${reading}".`);
  return [...groupBy(pages, ({ site }) => site).values()];
}

// A trial holds the `sites` to draw from, each figure's `truth`, and `estimate`, which gives a sample's intervals.

export function statsTrial(population) {
  const sites = population.map(totalOf);
  const total = totalOf(sites);
  const pooled = (sample) => [...groupBy([...sample.entries()], ([at]) => at % MOST_CLUSTERS).values()];
  return {
    sites,
    truth: (name) => shareOf(total, name),
    estimate: (sample) => estimateFigures(pooled(sample).map((group) => totalOf(group.map(([, site]) => site)))),
  };
}

/** A share `changed` of the sites loses each cue with the chance `loss`. */
export function compareTrial(population, changed, loss) {
  const random = seededRandom(2);
  const sites = population.map(totalOf).map((before) => {
    const lost = random() >= changed ? 0 : loss < 1 ? successes(random, before.cued, loss) : before.cued;
    return { before, after: { ...before, cued: before.cued - lost, residual: before.residual + lost } };
  });
  const side = (sample, key) => sample.map((site) => site[key]);
  const [before, after] = [totalOf(side(sites, 'before')), totalOf(side(sites, 'after'))];
  const difference = (sample, name) =>
    estimateDifference(sharesOf(side(sample, 'before'), name), sharesOf(side(sample, 'after'), name));
  return {
    sites,
    truth: (name) => shareOf(after, name) - shareOf(before, name),
    estimate: (sample) => ({ cued: difference(sample, 'cued'), residual: difference(sample, 'residual') }),
  };
}

/** The labeler misses all content on a tenth of the sites, and sees it twice on a twentieth. */
export function correctedTrial(population, annotatedShare) {
  const random = seededRandom(3);
  const total = totalOf(population.flat());
  const sites = population.map((pages) => {
    const luck = random();
    const times = luck < 0.1 ? 0 : luck < 0.15 ? 2 : 1;
    return pages.map((annotated) => ({ annotated, labelled: totalOf(Array(times).fill(annotated)) }));
  });
  function estimate(sample, seed) {
    const pages = sample.flatMap((site, cluster) => site.map((page) => ({ ...page, cluster })));
    const drawn = drawSample(frameOf(pages), Math.ceil(annotatedShare * pages.length), { seed });
    return correctedFunnel(
      sample.map((site) => totalOf(site.map(({ labelled }) => labelled))),
      drawn.map(({ page_id, weight }) => ({ ...pages[page_id], weight })),
    );
  }
  return { sites, truth: (name) => shareOf(total, name), estimate };
}

/** For each figure, the share of intervals that held the truth and their median width. A sample may give no interval. */
export function measure({ sites, truth, estimate }, sampleSize, samples) {
  const random = seededRandom(sampleSize);
  const draw = () => sites[Math.floor(random() * sites.length)];
  const results = Array.from({ length: samples }, (_, at) => estimate(Array.from({ length: sampleSize }, draw), at));
  const figures = FIGURES.filter((name) => name in results[0]).map((name) => {
    const intervals = results.map((result) => result[name]).filter(({ low }) => low !== null);
    const held = sum(intervals.map(({ low, high }) => Number(low <= truth(name) && truth(name) <= high)));
    const widths = intervals.map(({ low, high }) => high - low).sort((a, b) => a - b);
    return [name, { covered: held / intervals.length, width: widths[widths.length >> 1] }];
  });
  return Object.fromEntries(figures);
}

const EXPERIMENTS = {
  stats: { sizes: '30,100,300,600,2000,5000', trials: (population) => [['', statsTrial(population)]] },
  compare: {
    sizes: '300,1000',
    trials: (population) => [
      ['5% of cues lost', compareTrial(population, 1, 0.05)],
      ['5% of sites lose all', compareTrial(population, 0.05, 1)],
      ['30% of sites lose all', compareTrial(population, 0.3, 1)],
    ],
  },
  corrected: {
    sizes: '100,300,1000',
    trials: (population) => [1, 0.2].map((share) => [`${percent(share)} annotated`, correctedTrial(population, share)]),
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      of: { type: 'string', default: 'stats' },
      sites: { type: 'string' },
      samples: { type: 'string', default: '1000' },
      reading: { type: 'string', default: 'headline' },
    },
  });
  const experiment = EXPERIMENTS[values.of];
  if (!experiment) throw new Error(`--of takes one of ${Object.keys(EXPERIMENTS).join(', ')}, not "${values.of}".`);
  const populations = positionals.length
    ? [[values.reading, await studySites(positionals[0], values.reading)]]
    : Object.entries(SHAPES).map(([name, shape]) => [name, syntheticSites(shape)]);
  const cell = (figure) => (figure?.width === undefined ? '' : `${percent(figure.covered)} (${percent(figure.width)})`);
  const rows = populations.flatMap(([name, population]) =>
    experiment.trials(population).flatMap(([variant, trial]) =>
      (values.sites ?? experiment.sizes).split(',').map((size) => {
        const figures = measure(trial, Number(size), Number(values.samples));
        return [`${name} ${variant}`, count(Number(size)), ...FIGURES.map((figure) => cell(figures[figure]))];
      }),
    ),
  );
  console.log(`Intervals that held the truth (and their median width), of ${values.samples} samples a row.\n`);
  console.log(table(['population', 'sites', ...FIGURES], rows));
}
