import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import { count, table } from '../../base/format.js';
import { command, formatOption, numberOption, printResult, say, textOption } from '../command.js';

function whole(name: string, least: number, describe: string) {
  const option = numberOption(name, least, describe);
  return { ...option, coerce: (value: number) => Math.floor(option.coerce(value)) };
}

export default command(
  'seeds [list]',
  'Download or read a site list, and draw a sample to crawl',
  (yargs) =>
    yargs
      .positional('list', { type: 'string', describe: '`tranco`, `crux` or a file [default: the shipped list]' })
      .options({
        top: whole('top', 1, 'Keep ranks up to this one'),
        'one-per-site': { type: 'boolean', describe: 'Keep one entry of each registrable domain' },
        size: whole('size', 1, 'Draw so many sites [default: all]'),
        seed: { ...whole('seed', 0, 'Fixes the draw'), default: 1 },
        strata: { choices: ['rank', 'category', 'none'], describe: '[default: rank, else category]' },
        allocation: {
          choices: ['proportional', 'equal'],
          default: 'proportional',
          describe: 'How strata share the sample',
        },
        out: textOption('Write the CSV to this file [default: standard output]'),
        'list-id': textOption('Tranco: a permanent list ID [default: the latest]'),
        month: textOption('CrUX: YYYYMM [default: the latest]'),
        country: textOption('CrUX: a two-letter code [default: global]'),
        'base-url': textOption('Download from this mirror'),
        ...formatOption,
      } as const)
      .example('$0 seeds tranco --top 10000 --size 1500 --out sites.csv', ''),
  async ({ list, listId, month, country, baseUrl, out, format, ...options }) => {
    if (listId && list !== 'tranco') throw new UserError('--list-id is for `prismata seeds tranco`.');
    if ((month || country) && list !== 'crux')
      throw new UserError('--month and --country are for `prismata seeds crux`.');
    if (list && out && resolve(list) === resolve(out))
      throw new UserError(`--out would overwrite the list ${list}. Name another file.`);
    const lists = await import('../../seeds/index.js');
    function read() {
      if (list === 'tranco') return lists.downloadTranco({ id: listId, top: options.top, baseUrl });
      return list === 'crux'
        ? lists.downloadCrux({ month, country, baseUrl })
        : lists.readSeeds(list ?? lists.DEFAULT_SEEDS);
    }
    const found = await read();
    for (const message of found.rejected) say(message);
    const sample = lists.sampleSeeds(found, options);
    say(
      table(
        ['stratum', 'listed', 'drawn'],
        sample.strata.map(({ name, listed, drawn }) => [name, count(listed), count(drawn)]),
      ),
    );
    if (out) await writeFile(out, lists.sampleToCsv(sample));
    if (!out || format === 'json') printResult(format, sample, () => lists.sampleToCsv(sample).trimEnd());
  },
);
