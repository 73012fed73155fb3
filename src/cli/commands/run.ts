import { command, formatOption, printResult } from '../command.js';
import { crawlArguments } from '../crawl-options.js';
import { crawlSeeds } from '../crawl-seeds.js';
import { interruptSignal } from '../interrupt.js';
import { Progress } from '../progress.js';

export default command(
  'run [seeds]',
  'Crawl a list of sites, label the pages and print the statistics',
  (yargs) => crawlArguments(yargs).options(formatOption),
  async (args) => {
    const signal = interruptSignal();
    const { study, labelRun } = await crawlSeeds('run', args, signal);
    const [{ Views }, { statistics }, { statisticsText }, { sayLabelRun }] = await Promise.all([
      import('../../store/views.js'),
      import('../../analysis/statistics.js'),
      import('../../analysis/statistics-text.js'),
      import('../label-notice.js'),
    ]);
    const measure = () => Views.with(study, { mode: args.render ? 'rendered' : 'static' }, statistics);
    let stats = await measure();
    // The crawl has labelled its own pages. Only --weights may take the place of the study's labeler.
    const isShown = stats.label_run === labelRun;
    if (isShown || !stats.label_run ? stats.left_out.unlabelled : args.weights) {
      const { labelStudy } = await import('../../store/label-study.js');
      const progress = new Progress();
      const onProgress = (done: number, total: number) => progress.update({ done, total });
      await labelStudy(study, { weights: args.weights, signal, onProgress });
      progress.finish();
      stats = await measure();
    }
    await sayLabelRun(study);
    printResult(args.format, stats, statisticsText);
  },
);
