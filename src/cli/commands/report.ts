import { command, requiredOption, say, textOption, viewOptions, withViews } from '../command.js';

export default command(
  'report',
  'Write a study as one HTML file, with plots and examples',
  (yargs) =>
    yargs.options({
      ...viewOptions,
      out: requiredOption('The HTML file to write'),
      title: textOption("The study's name in the report [default: its folder's]"),
    }),
  async (args) => {
    const { writeReport } = await import('../../analysis/report/report.js');
    await withViews(args, (views) => writeReport(views, args.out, args));
    say(`Wrote ${args.out}.`);
  },
);
