import { UserError } from '../../base/errors.js';
import { count } from '../../base/format.js';
import { printable } from '../../base/text.js';
import type { ImportResult } from '../../crawler/import/import-files.js';
import type { ImportCounts } from '../../crawler/import/record.js';
import { command, numberOption, say, studyOption, textOption, weightsOption } from '../command.js';
import { interruptSignal } from '../interrupt.js';
import { Progress } from '../progress.js';

export default command(
  'import <files..>',
  'Store and label pages from WARC, WACZ, MHTML, HTML or Mind2Web files, or from Common Crawl',
  (yargs) =>
    yargs
      .positional('files', { type: 'string', array: true, demandOption: true, describe: 'Files or folders' })
      .options({
        ...studyOption,
        ...weightsOption,
        url: textOption('The address of an HTML file, or of a folder of them'),
        steps: numberOption('steps', 1, 'Import a random sample of so many Mind2Web steps'),
        seed: { ...numberOption('seed', 0, 'Fixes the sample'), default: 1 },
        'common-crawl': {
          ...textOption(
            'Read the file as a site list, and fetch a page for each site from this crawl, or from `latest`',
          ),
          conflicts: ['url', 'steps'],
        },
        'index-url': { ...textOption("A mirror of Common Crawl's index"), implies: 'common-crawl' },
        'data-url': { ...textOption("A mirror of Common Crawl's files"), implies: 'common-crawl' },
        delay: { ...numberOption('delay', 0, 'Seconds between index queries [default: 1]'), implies: 'common-crawl' },
      }),
  async ({ files, study, weights, url, steps, seed, commonCrawl, indexUrl, dataUrl, delay = 1 }) => {
    const progress = new Progress();
    const options = { weights, signal: interruptSignal(), onProgress: progress.update };

    async function fromFiles(): Promise<ImportResult> {
      const { importFiles } = await import('../../crawler/import/import-files.js');
      return importFiles(files, study, { ...options, url, steps, seed });
    }

    async function fromCommonCrawl(crawl: string): Promise<ImportResult> {
      if (files.length > 1) throw new UserError('--common-crawl takes one site list.');
      const { readSeeds } = await import('../../seeds/read.js');
      const { importCommonCrawl } = await import('../../crawler/import/common-crawl.js');
      const list = await readSeeds(files[0]!);
      for (const message of list.rejected) say(message);
      const onProgress = (counts: ImportCounts) =>
        progress.update({ ...counts, total: list.seeds.length - counts.known });
      const settings = { ...options, onProgress, crawl, indexUrl, dataUrl, delayMs: 1000 * delay };
      return { ...(await importCommonCrawl(list, study, settings)), others: 0, passedOver: [], damaged: [] };
    }

    const work = commonCrawl === undefined ? fromFiles() : fromCommonCrawl(commonCrawl);
    const { done, known, others, passedOver, damaged } = await work.finally(() => progress.finish());
    if (known) say(`Already in the study: ${count(known)}.`);
    if (others) say(`Responses that are no pages (assets, frames, redirects): ${count(others)}.`);
    if (passedOver.length)
      say(`Files of no known format: ${count(passedOver.length)}, such as ${printable(passedOver[0]!)}.`);
    if (done) {
      const [{ sayLabelRun }, { Study }] = await Promise.all([
        import('../label-notice.js'),
        import('../../store/study.js'),
      ]);
      await sayLabelRun(Study.open(study));
    }
    if (damaged.length) throw new UserError([...damaged, 'What could be read is in the study.'].join('\n'));
    if (!done && !known) throw new UserError(`Found no page in ${files.join(', ')}.`);
  },
);
