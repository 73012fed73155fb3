import { command } from '../command.js';
import { crawlArguments, queueOption } from '../crawl-options.js';
import { crawlSeeds } from '../crawl-seeds.js';
import { interruptSignal } from '../interrupt.js';

export default command(
  'crawl [seeds]',
  'Fetch, store and label a list of sites',
  (yargs) => crawlArguments(yargs).options(queueOption),
  async (args) => {
    const { study } = await crawlSeeds('crawl', args, interruptSignal());
    await (await import('../label-notice.js')).sayLabelRun(study);
  },
);
