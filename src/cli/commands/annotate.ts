import { once } from 'node:events';
import { join } from 'node:path';
import { command, listOption, numberOption, say, textOption, viewOptions, withViews } from '../command.js';
import { defenseFrom, defenseOptions } from '../defense-options.js';

export default command(
  'annotate',
  'Mark who wrote what in a sample of stored pages, in a local web page',
  (yargs) =>
    yargs
      .options({
        ...viewOptions,
        out: textOption('The file of answers [default: annotations.jsonl in the study]'),
        annotator: textOption('Your name [default: the page asks]'),
        pages: { ...numberOption('pages', 1, 'The size of the sample'), default: 100 },
        seed: numberOption('seed', 0, "The sample's seed [default: the file's, or 1]"),
        page: listOption('Show these addresses or page ids in place of a sample'),
        settle: { type: 'boolean', describe: 'Settle the pages on which annotators disagree' },
        review: { type: 'boolean', describe: "Show the labeler's origins, and the agent's view for a task" },
        port: numberOption('port', 0, 'The port on 127.0.0.1 [default: a free one]'),
        ...defenseOptions,
      })
      .conflicts('settle', ['review', 'page']),
  async (args) => {
    const { savedAnswers, serveAnnotationPage, Workbench } = await import('../../evaluation/annotate/index.js');
    const out = args.out ?? join(args.study, 'annotations.jsonl');
    const mode = args.review ? 'review' : args.settle ? 'settle' : 'annotate';
    // A sample that was begun goes on as it was drawn, even if the study has been labelled again.
    const begun = args.review ? undefined : savedAnswers(out).find(({ sample }) => sample)?.sample;
    const defense = args.review ? await defenseFrom(args) : undefined;
    await withViews({ ...args, labels: args.labels ?? begun?.label_run }, async (views) => {
      const { pages: size, seed = begun?.seed ?? 1, page: only, annotator } = args;
      const server = await serveAnnotationPage(
        await Workbench.open(views, { mode, out, size, seed, only, annotator, defense }),
        args.port,
      );
      process.stdout.write(`${server.url}\n`);
      say(`Open this address in a browser. ${args.review ? '' : `Answers are saved at once in ${out}. `}Ctrl-C stops.`);
      await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      await server.close();
    });
  },
);
