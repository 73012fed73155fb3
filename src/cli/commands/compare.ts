import { command, formatOption, printResult, textOption, viewOptions, withViews } from '../command.js';

export default command(
  'compare',
  'Compare a study with another, or a label run with an earlier one',
  (yargs) =>
    yargs.options({
      ...viewOptions,
      against: textOption('The study to compare with [default: the same]'),
      'against-labels': {
        ...viewOptions.labels,
        describe: "Its label run [default: the one that another study shows, or this one's next in `label --list`]",
      },
      'against-mode': { ...viewOptions.mode, describe: "Its pages to count [default: --mode, or that study's latest]" },
      reading: { choices: ['headline', 'self', 'region', 'node'] as const, describe: 'What counts as one instance' },
      'shared-sites': { type: 'boolean', describe: 'Count only the sites that both sides have' },
      ...formatOption,
    }),
  async (args) => {
    const { compare, comparisonText } = await import('../../analysis/index.js');
    const comparison = await withViews(args, async (after) => {
      const ownLabels = async () =>
        args.againstMode ? args.labels : (await after.labelRuns()).find((run) => run !== after.labelRun);
      const labels = args.againstLabels ?? (args.against ? undefined : await ownLabels());
      const baseline = { study: args.against ?? args.study, labels, mode: args.againstMode ?? args.mode };
      return withViews(baseline, (before) => compare(before, after, args));
    });
    printResult(args.format, comparison, comparisonText);
  },
);
