// What `run` and `crawl` share: their options, and the crawl itself.

import type { Argv, InferredOptionTypes } from 'yargs';
import { count } from '../base/format.js';
import { printable } from '../base/text.js';
import type { CrawlOptions } from '../crawler/crawl.js';
import type { Study } from '../store/study.js';
import { numberOption, say, studyOption, weightsOption } from './command.js';
import { Progress } from './progress.js';

export const fetchOptions = {
  ...studyOption,
  ...weightsOption,
  proxy: { type: 'string', requiresArg: true, describe: 'Send every request through this http(s) proxy' },
  'pages-per-site': numberOption('pages-per-site', 1, "Pages a site: the seed's, then inner ones [default: 1]"),
  seed: numberOption('seed', 0, 'The random seed that draws inner pages [default: 1]'),
  concurrency: numberOption('concurrency', 1, 'Hosts visited at once [default: 200]'),
  delay: numberOption('delay', 0, 'Seconds between the pages of one host [default: 1]'),
  timeout: numberOption('timeout', 0.1, 'Seconds allowed for one whole response [default: 30]'),
  contact: { type: 'string', requiresArg: true, describe: 'A URL or e-mail address to add to the User-Agent' },
  'allow-private': { type: 'boolean', describe: 'Connect to private addresses that no seed names' },
  'retry-failed': { type: 'boolean', describe: 'Fetch again the pages that failed in earlier runs' },
  render: { type: 'boolean', describe: 'Load pages in Chromium, running their scripts' },
  tabs: { ...numberOption('tabs', 1, 'Pages rendered at once [default: 4 a core]'), implies: 'render' },
  wait: {
    ...numberOption('wait', 0, 'Most seconds to wait for a rendered page to settle [default: 10]'),
    implies: 'render',
  },
  consent: {
    choices: ['reject', 'accept', 'ignore'],
    requiresArg: true,
    implies: 'render',
    describe: 'The answer to consent banners [default: reject]',
  },
  screenshots: { type: 'boolean', implies: 'render', describe: 'Keep a picture of each rendered page' },
} as const;

export const queueOption = {
  queue: { type: 'string', requiresArg: true, describe: 'Hand the sites to workers through the Redis at this address' },
} as const;

export type FetchArguments = InferredOptionTypes<typeof fetchOptions>;

export const crawlArguments = (yargs: Argv) =>
  yargs
    .positional('seeds', { type: 'string', describe: 'A list of domains or URLs [default: the shipped list]' })
    .options(fetchOptions);

export async function crawlOptionsOf(args: FetchArguments): Promise<CrawlOptions> {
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
): Promise<Study> {
  const [{ DEFAULT_SEEDS, readSeeds }, { crawl }, { Study }] = await Promise.all([
    import('../seeds/index.js'),
    import('../crawler/crawl.js'),
    import('../store/study.js'),
  ]);
  const file = args.seeds ?? DEFAULT_SEEDS;
  const { seeds, rejected, list } = await readSeeds(file);
  for (const message of rejected) say(message);

  const study = Study.openOrCreate(args.study);
  const progress = new Progress('seeds');
  const options = {
    ...(await crawlOptionsOf(args)),
    command,
    provenance: { list },
    signal,
    onProgress: progress.update,
  };
  const { queue } = args;
  const crawling: Promise<{ total: number; unmerged?: string[] }> =
    queue === undefined
      ? crawl(study, seeds, options)
      : (await import('../crawler/queue/coordinator.js')).crawlOnQueue(study, seeds, { ...options, queue });
  const { total, unmerged = [] } = await crawling.finally(() => progress.finish());
  for (const place of unmerged) say(`Pages lie in ${printable(place)}. Bring them in with \`prismata merge\`.`);
  if (total < seeds.length) say(`${count(seeds.length - total)} of ${count(seeds.length)} seeds were already done.`);
  return study;
}
