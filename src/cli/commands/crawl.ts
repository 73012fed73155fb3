import { command } from '../command.js';
import { crawlArguments, crawlSeeds } from '../crawl-options.js';
import { interruptSignal } from '../interrupt.js';

export default command('crawl [seeds]', 'Fetch, store and label a list of sites', crawlArguments, async (args) => {
  await crawlSeeds('crawl', args, interruptSignal());
});
