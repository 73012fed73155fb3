import { once } from 'node:events';
import { join } from 'node:path';
import { atLeast, command, say, viewOptions, withViews } from '../command.js';
import { defenseFrom, defenseOptions } from '../defense-options.js';

export default command(
  'annotate',
  'Mark who wrote what in a sample of stored pages, in a local web page',
  (yargs) =>
    yargs
      .options({
        ...viewOptions,
        out: {
          type: 'string',
          requiresArg: true,
          describe: 'The file of answers [default: annotations.jsonl in the study]',
        },
        annotator: { type: 'string', requiresArg: true, describe: 'Your name [default: the page asks]' },
        pages: { type: 'number', default: 100, coerce: atLeast('pages', 1), describe: 'The size of the sample' },
        seed: {
          type: 'number',
          requiresArg: true,
          coerce: atLeast('seed', 0),
          describe: "The sample's seed [default: the file's, or 1]",
        },
        page: {
          type: 'string',
          array: true,
          requiresArg: true,
          describe: 'Show these addresses or page ids in place of a sample',
        },
        settle: { type: 'boolean', describe: 'Settle the pages on which annotators disagree' },
        review: { type: 'boolean', describe: "Show the labeler's origins, and the agent's view for a task" },
        port: {
          type: 'number',
          requiresArg: true,
          coerce: atLeast('port', 0),
          describe: 'The port on 127.0.0.1 [default: a free one]',
        },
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
