import { UserError } from '../../base/errors.js';
import { table } from '../../base/format.js';
import { command, printResult, textOption, viewOptions, withViews } from '../command.js';

export default command(
  'query [sql]',
  "Run SQL or a named question on a study's views; alone, list the questions",
  (yargs) =>
    yargs.positional('sql', { type: 'string', describe: 'SQL, a .sql file, or the name of a question' }).options({
      ...viewOptions,
      study: { ...viewOptions.study, demandOption: false },
      format: {
        choices: ['text', 'json', 'csv', 'parquet'] as const,
        describe: 'How to write the rows [default: by the ending of --out, or text]',
      },
      out: textOption('Write the rows to this file'),
    }),
  async ({ study, out, ...args }) => {
    if (args.sql === undefined) {
      const { questions } = await import('../../analysis/sql-files.js');
      return printResult(args.format ?? 'text', questions(), (all) =>
        table(['name', 'question'], all.map(Object.values)),
      );
    }
    if (!study) throw new UserError('Name the study to ask with --study DIR.');
    const { formatOfFile, printRows, resolveSql, writeRows } = await import('../../analysis/query.js');
    const sql = resolveSql(args.sql);
    const format = args.format ?? (out ? formatOfFile(out) : 'text');
    await withViews({ ...args, study }, (views) => {
      if (out) return writeRows(views, sql, format, out);
      if (format === 'parquet') throw new UserError('Parquet goes to a file: add --out FILE.');
      return printRows(views, sql, format, process.stdout);
    });
  },
);
