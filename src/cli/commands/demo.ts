import { relative } from 'node:path';
import { shellWord } from '../../base/text.js';
import { command, formatOption, printResult, say, textOption } from '../command.js';
import { interruptSignal } from '../interrupt.js';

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
    const [{ crawlDemo }, { demoFile }, { Study, Views }, { statistics, statisticsText }, { sayLabelRun }] =
      await Promise.all([
        import('../../evaluation/demo/crawl-demo.js'),
        import('../../evaluation/demo/sites.js'),
        import('../../store/index.js'),
        import('../../analysis/index.js'),
        import('../label-notice.js'),
      ]);
    const study = Study.openOrCreate(args.study);
    await crawlDemo(study, interruptSignal());
    await sayLabelRun(study);
    const caveat = 'These figures describe sample sites written for this demo, not the web.';
    const stats = await Views.with(study, {}, statistics);
    printResult(args.format, stats, () => `${statisticsText(stats)}\n\n${caveat}`);
    if (args.format === 'json') say(caveat);
    say(nextSteps(shellWord(args.study), shellWord(relative('', demoFile('annotations.jsonl')))));
  },
);
