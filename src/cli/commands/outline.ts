import { command, numberOption } from '../command.js';
import { pageFrom, pageOptions } from '../page-argument.js';

export default command(
  'outline <page>',
  'Print a page in few lines, to label it: one an element, repeats folded',
  (yargs) =>
    yargs
      .positional('page', { type: 'string', demandOption: true, describe: 'An HTML file, or a URL or page id' })
      .options({
        ...pageOptions,
        fold: { type: 'boolean', default: true, describe: 'Fold repeats; --no-fold shows each' },
        samples: { ...numberOption('samples', 1, 'Texts on a folded line'), default: 2 },
      }),
  async (args) => {
    const [page, { outline }, { outlineText }] = await Promise.all([
      pageFrom(args),
      import('../../labeler/outline.js'),
      import('../../labeler/outline-text.js'),
    ]);
    process.stdout.write(`${outlineText(page, outline(page, args), args.samples)}\n`);
  },
);
