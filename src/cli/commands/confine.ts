import { command, formatOption, printResult, weightsOption } from '../command.js';

export default command(
  'confine <page>',
  'Print what an agent may see and use of a page for a task',
  (yargs) =>
    yargs
      .positional('page', { type: 'string', demandOption: true, describe: 'An HTML file, or a URL in --study' })
      .options({
        task: { type: 'string', demandOption: true, requiresArg: true, describe: "The user's task" },
        url: { type: 'string', requiresArg: true, describe: 'The address that the file came from' },
        ...weightsOption,
        ...formatOption,
      }),
  async (args) => {
    const [{ createDefense }, { decodeHtml, parseHtml }, { readFileSync }] = await Promise.all([
      import('../../defense/defense.js'),
      import('../../snapshot/html.js'),
      import('node:fs'),
    ]);
    const snapshot = parseHtml(decodeHtml(readFileSync(args.page)), { url: args.url ?? null });
    const { observation, controls } = await createDefense({ task: args.task }).confine(snapshot);
    printResult(args.format, { observation, controls }, () => observation);
  },
);
