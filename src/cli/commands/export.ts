import { command, requiredOption, viewOptions, withViews } from '../command.js';

export default command(
  'export',
  "Write a study's tables for pandas, R or DuckDB",
  (yargs) =>
    yargs.options({
      ...viewOptions,
      out: requiredOption('The folder to write'),
      format: {
        choices: ['parquet', 'csv'] as const,
        default: 'parquet' as const,
        describe: 'The format of the tables',
      },
      text: { type: 'boolean', default: true, describe: 'Include what pages say; --no-text leaves it all out' },
    }),
  async (args) => {
    const { exportStudy } = await import('../../analysis/export.js');
    console.log((await withViews(args, (views) => exportStudy(views, args.out, args))).join('\n'));
  },
);
