import { PART_SIZE } from '../../labeler/llm/settings.js';
import {
  command,
  formatOption,
  numberOption,
  printResult,
  say,
  studyOption,
  weightsOption,
  withViews,
} from '../command.js';
import { interruptSignal } from '../interrupt.js';
import { MOST_FAILURES_IN_ROW, modelFrom, modelOptions, refuseWithoutModel } from '../model-options.js';
import { Progress } from '../progress.js';

const modelRunOptions = {
  unsure: { type: 'boolean', describe: 'Ask the model only where the built-in labeler is unsure' },
  estimate: { type: 'boolean', describe: "Print the model's requests, tokens and cost, and stop" },
  'part-size': numberOption('part-size', 3000, `Bytes of page outline in one request [default: ${PART_SIZE}]`),
} as const;

export default command(
  'label',
  'Label the stored pages that this labeler has not labelled',
  (yargs) =>
    yargs.options({
      ...studyOption,
      ...weightsOption,
      list: { type: 'boolean', describe: "List the study's label runs, and stop" },
      ...modelRunOptions,
      ...formatOption,
      ...modelOptions,
    }),
  async (args) => {
    if (args.list) {
      const { labelRunsText, listLabelRuns } = await import('../../store/label-runs.js');
      return printResult(args.format, await withViews(args, listLabelRuns), labelRunsText);
    }
    const { labelStudy, Study } = await import('../../store/index.js');
    const study = Study.open(args.study);
    const progress = new Progress();
    const running = {
      signal: interruptSignal(),
      onProgress: (done: number, total: number) => progress.update({ done, total }),
    };
    const client = await modelFrom(args, { signal: running.signal, stopAfterFailures: MOST_FAILURES_IN_ROW });
    if (client) {
      const { labelWithModel } = await import('../label-with-model.js');
      return labelWithModel(study, client, args, progress, running);
    }
    refuseWithoutModel(modelRunOptions, args);
    const labelled = await labelStudy(study, { weights: args.weights, ...running });
    progress.finish();
    if (!labelled) say('Every page is already labelled.');
    await (await import('../label-notice.js')).sayLabelRun(study);
  },
);
