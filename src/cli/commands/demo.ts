import { relative } from 'node:path';
import { command, formatOption, printResult, say, textOption } from '../command.js';
import { interruptSignal } from '../interrupt.js';

const shellWord = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

const nextSteps = (study: string, annotations: string): string => `
Try next:
  npx prismata report --study ${study} --out report.html
  npx prismata confine http://shop.example/products/kettle --study ${study} --task "Add the kettle to my cart"
  npx prismata validate ${annotations} --study ${study}
  npx prismata attack --study ${study} --annotations ${annotations}
  npx prismata run YOUR_SITES.txt --study my-study`;

export default command(
  'demo',
  'Crawl, label and measure the sample sites, with no key, browser or network',
  (yargs) =>
    yargs.options({
      study: { ...textOption('The study folder to make'), default: 'demo-study' },
      ...formatOption,
    }),
  async (args) => {
    const [{ crawlDemo }, { demoFile }, { Study, Views }, { statistics, statisticsText }] = await Promise.all([
      import('../../evaluation/demo/crawl-demo.js'),
      import('../../evaluation/demo/sites.js'),
      import('../../store/index.js'),
      import('../../analysis/index.js'),
    ]);
    const study = Study.openOrCreate(args.study);
    await crawlDemo(study, interruptSignal());
    const caveat = 'These figures describe sample sites written for this demo, not the web.';
    const stats = await Views.with(study, {}, statistics);
    printResult(args.format, stats, () => `${statisticsText(stats)}\n\n${caveat}`);
    if (args.format === 'json') say(caveat);
    say(nextSteps(shellWord(args.study), shellWord(relative('', demoFile('annotations.jsonl')))));
  },
);
