import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { probability } from '../../src/labeler/models/network.js';
import { Row } from '../../src/labeler/models/row.js';
import { fitNetwork } from '../../src/labeler/training/fit.js';
import { prismata, scratch, studyOf } from '../support/study.js';

const SETTINGS = { units: 8, draws: 2000, dropout: 0, decay: 0, lean: 0 };

function rowOf(...values) {
  const row = new Row();
  for (const value of values) row.add(value);
  return row.copy();
}

test('a network learns what no line can split, and the seed decides its weights', () => {
  const corners = [0, 1, 2, 3].map((bits) => ({ row: rowOf(bits & 1, bits >> 1), positive: bits % 3 > 0, weight: 1 }));
  const examples = Array.from({ length: 400 }, (_, at) => corners[at % 4]);
  const network = fitNetwork(examples, SETTINGS, seededRandom(1));
  expect(corners.map(({ row }) => probability(network, row) > 0.5)).toEqual([false, true, true, false]);
  expect(fitNetwork(examples, SETTINGS, seededRandom(1))).toEqual(network);
  expect(fitNetwork(examples, SETTINGS, seededRandom(2))).not.toEqual(network);
});

// `zumbo` is a name that the shipped models cannot know.
const pageOf = (site) => `<h1>Site ${site}</h1><main><p class="lede">We make lamps in workshop number ${site}.</p>
  <div class="zumbo"><p>Lamp ${site} has a shade of linen and a foot of oak.</p></div></main>`;

async function annotated(sites) {
  const urls = Array.from({ length: sites }, (_, site) => `https://site${site}.example/`);
  const study = await studyOf(Object.fromEntries(urls.map((url, site) => [url, pageOf(site)])));
  const file = join(scratch(), 'marks.jsonl');
  const marks = [{ selector: '.zumbo', origin: 'user' }];
  writeFileSync(
    file,
    urls.map((url) => JSON.stringify({ url, labelled_by: 'test', exhaustive: true, marks })).join('\n'),
  );
  return { study, file, out: join(scratch(), 'weights.bin') };
}

test('models trained on a study learn its cues, and label it as a run of their own', async () => {
  const { study, file, out } = await annotated(60);
  const blind = async () => {
    const sql = "SELECT DISTINCT origin, blind_origin FROM texts WHERE text LIKE 'Lamp%'";
    return JSON.parse((await prismata(['query', sql, '--study', study.dir, '--format', 'json'])).stdout);
  };
  expect(await blind()).toEqual([{ origin: 'developer', blind_origin: 'developer' }]);

  const { stdout } = await prismata(['train', file, '--study', study.dir, '--out', out, '--format', 'json']);
  const { sites, cross_validation } = JSON.parse(stdout);
  expect(sites).toBe(60);
  expect(cross_validation.judge.f1).toBeGreaterThan(0.9);
  await prismata(['label', '--study', study.dir, '--weights', out]);
  expect(await blind()).toEqual([{ origin: 'user', blind_origin: 'user' }]);
}, 300_000);

test('too few sites, and a file that is no weights, are refused with the cause', async () => {
  const { study, file, out } = await annotated(3);
  expect((await prismata(['train', file, '--study', study.dir, '--out', out])).stderr).toContain('at least 10 sites');
  expect((await prismata(['label', '--study', study.dir, '--weights', file])).stderr).toContain(
    'Cannot read the weights',
  );
});
