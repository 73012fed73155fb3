// The crawl that `run` and `crawl` share.

import { count, counted } from '../base/format.js';
import { printable } from '../base/text.js';
import type { CrawlOptions } from '../crawler/crawl.js';
import type { Study } from '../store/study.js';
import { say } from './command.js';
import type { FetchArguments } from './crawl-options.js';
import { Progress } from './progress.js';

async function crawlOptionsOf(args: FetchArguments): Promise<CrawlOptions> {
  const { userAgent } = await import('../crawler/settings.js');
  return {
    proxy: args.proxy,
    weights: args.weights,
    pagesPerSite: args['pages-per-site'],
    randomSeed: args.seed,
    concurrency: args.concurrency,
    delayMs: args.delay && 1000 * args.delay,
    timeoutMs: args.timeout && 1000 * args.timeout,
    userAgent: userAgent(args.contact),
    allowPrivate: args['allow-private'],
    retryFailed: args['retry-failed'],
    render: args.render
      ? { tabs: args.tabs, waitMs: args.wait && 1000 * args.wait, consent: args.consent, screenshots: args.screenshots }
      : undefined,
    onNotice: say,
  };
}

export async function crawlSeeds(
  command: string,
  args: FetchArguments & { seeds?: string; queue?: string },
  signal: AbortSignal,
): Promise<{ study: Study; labelRun?: string }> {
  const [{ DEFAULT_SEEDS, readSeeds }, { crawl }, { Study }] = await Promise.all([
    import('../seeds/read.js'),
    import('../crawler/crawl.js'),
    import('../store/study.js'),
  ]);
  const file = args.seeds ?? DEFAULT_SEEDS;
  const { seeds, rejected, list } = await readSeeds(file);
  for (const message of rejected) say(message);

  const study = Study.openOrCreate(args.study);
  const progress = new Progress('seed');
  const options = {
    ...(await crawlOptionsOf(args)),
    command,
    provenance: { list },
    signal,
    onProgress: progress.update,
  };
  const { queue } = args;
  const crawling: Promise<{ total: number; labelRun?: string; unmerged?: string[] }> =
    queue === undefined
      ? crawl(study, seeds, options)
      : (await import('../crawler/queue/coordinator.js')).crawlOnQueue(study, seeds, { ...options, queue });
  const { total, labelRun, unmerged = [] } = await crawling.finally(() => progress.finish());
  for (const place of unmerged) say(`Pages lie in ${printable(place)}. Bring them in with \`prismata merge\`.`);
  if (total < seeds.length)
    say(`${count(seeds.length - total)} of ${counted(seeds.length, 'seed was', 'seeds were')} already done.`);
  return { study, labelRun };
}
