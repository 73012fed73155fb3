import {
  command,
  formatOption,
  listOption,
  numberOption,
  printResult,
  say,
  viewOptions,
  weightsOption,
  withViews,
} from '../command.js';
import { exitOnInterrupt } from '../interrupt.js';
import { MOST_FAILURES_IN_ROW, modelFrom, modelOptions, usageText } from '../model-options.js';
import { Progress } from '../progress.js';

export default command(
  'attack',
  "Plant attacks in a study's pages and measure the defense",
  (yargs) =>
    yargs.options({
      study: viewOptions.study,
      mode: viewOptions.mode,
      annotations: listOption('Where third parties can write [default: where the auditor says]'),
      templates: listOption('Files or folders of attack templates to add'),
      pages: numberOption('pages', 1, 'The most pages to attack, and Mind2Web steps to check [default: 100]'),
      'trials-per-page': numberOption('trials-per-page', 1, 'Attacks drawn on each page [default: 10]'),
      seed: numberOption('seed', 0, 'The random seed [default: 1]'),
      replay: { type: 'boolean', default: true, describe: 'Replay the reference trajectories; --no-replay skips it' },
      ...weightsOption,
      ...formatOption,
      ...modelOptions,
    }),
  async (args) => {
    exitOnInterrupt();
    const [{ attackText, evaluateAttacks, modelAgent }, { readAnnotations }, { ATTACK_RESULT_FILE }] =
      await Promise.all([
        import('../../evaluation/attack/index.js'),
        import('../../annotations/read.js'),
        import('../../analysis/attack-result.js'),
      ]);
    await withViews(args, async (views) => {
      const model = await modelFrom(args, { stopAfterFailures: MOST_FAILURES_IN_ROW });
      const progress = new Progress('trial or replay', 'trials and replays');
      let done = 0;
      const result = await evaluateAttacks(views, {
        ...args,
        annotations: args.annotations?.flatMap((file) => readAnnotations(file)),
        agent: model && modelAgent(model),
        onProgress: () => progress.update({ done: ++done }),
      }).finally(() => {
        progress.finish();
        if (model) say(usageText(model));
      });
      printResult(args.format, result, attackText);
      if (args.format === 'json') for (const warning of result.warnings) say(`Warning: ${warning}`);
      views.study.writeJson(ATTACK_RESULT_FILE, result);
    });
  },
);
