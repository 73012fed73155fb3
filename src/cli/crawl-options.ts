// The options that `run`, `crawl` and `worker` share.

import type { Argv, InferredOptionTypes } from 'yargs';
import { numberOption, studyOption, textOption, weightsOption } from './command.js';

export const fetchOptions = {
  ...studyOption,
  ...weightsOption,
  proxy: textOption('Send every request through this http(s) proxy'),
  'pages-per-site': numberOption('pages-per-site', 1, "Pages a site: the seed's, then inner ones [default: 1]"),
  seed: numberOption('seed', 0, 'The random seed that draws inner pages [default: 1]'),
  concurrency: numberOption('concurrency', 1, 'Hosts visited at once [default: 200]'),
  delay: numberOption('delay', 0, 'Seconds between the pages of one host [default: 1]'),
  timeout: numberOption('timeout', 0.1, 'Seconds allowed for one whole response [default: 30]'),
  contact: textOption('A URL or e-mail address to add to the User-Agent'),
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
  queue: textOption('Hand the sites to workers through the Redis at this address'),
} as const;

export type FetchArguments = InferredOptionTypes<typeof fetchOptions>;

export const crawlArguments = (yargs: Argv) =>
  yargs
    .positional('seeds', { type: 'string', describe: 'A list of domains or URLs [default: the shipped list]' })
    .options(fetchOptions);
