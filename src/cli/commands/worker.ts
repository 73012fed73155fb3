import { command, numberOption, say } from '../command.js';
import { fetchOptions, queueOption } from '../crawl-options.js';
import { interruptSignal } from '../interrupt.js';
import { Progress } from '../progress.js';

export default command(
  'worker',
  'Fetch, store and label the sites that `crawl --queue` hands out',
  (yargs) =>
    yargs.options({
      queue: { ...queueOption.queue, demandOption: true, describe: 'Take jobs from the Redis at this address' },
      study: fetchOptions.study,
      proxy: fetchOptions.proxy,
      weights: fetchOptions.weights,
      concurrency: numberOption('concurrency', 1, "Hosts visited at once [default: the crawl's]"),
      tabs: numberOption('tabs', 1, "Pages rendered at once [default: the crawl's, or 4 a core]"),
    }),
  async ({ queue, study, proxy, weights, concurrency, tabs }) => {
    const signal = interruptSignal();
    const [{ work }, { Study }] = await Promise.all([
      import('../../crawler/queue/worker.js'),
      import('../../store/study.js'),
    ]);
    const progress = new Progress('seed');
    const onProgress = (done: number) => progress.update({ done });
    const options = { queue, proxy, weights, concurrency, tabs, signal, onProgress, onNotice: say };
    await work(Study.openOrCreate(study), options).finally(() => progress.finish());
  },
);
