import { table } from '../../base/format.js';
import { command, formatOption, printResult, viewOptions, withViews } from '../command.js';

export default command(
  'query <sql>',
  "Run SQL on a study's views",
  (yargs) =>
    yargs.positional('sql', { type: 'string', demandOption: true }).options({ ...viewOptions, ...formatOption }),
  async (args) => {
    printResult(args.format, await withViews(args, (views) => views.rows(args.sql)), (rows) =>
      table(
        Object.keys(rows[0] ?? {}),
        rows.map((row) => Object.values(row).map(String)),
      ),
    );
  },
);
