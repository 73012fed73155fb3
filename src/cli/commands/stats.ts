import { command, formatOption, listOption, printResult, viewOptions, withViews } from '../command.js';

export default command(
  'stats',
  "Print a study's figures beside the paper's",
  (yargs) =>
    yargs.options({
      ...viewOptions,
      ...formatOption,
      annotations: listOption('Also correct the shares for labeler error, by this annotated sample'),
    }),
  async (args) => {
    const { statistics, statisticsText } = await import('../../analysis/index.js');
    if (!args.annotations) return printResult(args.format, await withViews(args, statistics), statisticsText);

    const [{ readAnnotations }, { correctedStatistics }, { correctedText }] = await Promise.all([
      import('../../annotations/read.js'),
      import('../../analysis/corrected.js'),
      import('../../analysis/corrected-text.js'),
    ]);
    const annotations = args.annotations.flatMap((file) => readAnnotations(file));
    const result = await withViews(args, async (views) => ({
      ...(await statistics(views)),
      corrected: await correctedStatistics(views, annotations),
    }));
    printResult(args.format, result, (stats) => `${statisticsText(stats)}\n\n${correctedText(stats.corrected, stats)}`);
  },
);
