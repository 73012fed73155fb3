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
    const study = await crawlSeeds('run', args, signal);
    const [{ labelStudy, Views }, { statistics, statisticsText }] = await Promise.all([
      import('../../store/index.js'),
      import('../../analysis/index.js'),
    ]);
    const progress = new Progress();
    const onProgress = (done: number, total: number) => progress.update({ done, total });
    await labelStudy(study, { weights: args.weights, signal, onProgress });
    progress.finish();
    printResult(
      args.format,
      await Views.with(study, { mode: args.render ? 'rendered' : 'static' }, statistics),
      statisticsText,
    );
  },
);
