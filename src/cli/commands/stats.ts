import { command, formatOption, printResult, viewOptions, withViews } from '../command.js';

export default command(
  'stats',
  "Print a study's figures beside the paper's",
  (yargs) => yargs.options({ ...viewOptions, ...formatOption }),
  async (args) => {
    const { statistics, statisticsText } = await import('../../analysis/index.js');
    printResult(args.format, await withViews(args, statistics), statisticsText);
  },
);
