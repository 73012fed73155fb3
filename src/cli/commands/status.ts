import { command, formatOption, printResult, studyOption, withViews } from '../command.js';

export default command(
  'status',
  "Show a study's pages by outcome, and what is left to do",
  (yargs) => yargs.options({ ...studyOption, ...formatOption }),
  async (args) => {
    const { status, statusText } = await import('../../analysis/status.js');
    printResult(args.format, await withViews(args, status), statusText);
  },
);
