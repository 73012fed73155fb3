import { count } from '../../base/format.js';
import { command, formatOption, printResult, studyOption } from '../command.js';
import { interruptSignal } from '../interrupt.js';

export default command(
  'merge <studies..>',
  'Copy the pages and labels of other studies into one',
  (yargs) =>
    yargs
      .positional('studies', { type: 'string', array: true, demandOption: true, describe: 'The studies to copy from' })
      .options({ ...studyOption, ...formatOption }),
  async (args) => {
    const [{ mergeStudies, Study }, { sayLabelRun }] = await Promise.all([
      import('../../store/index.js'),
      import('../label-notice.js'),
    ]);
    const sources = args.studies.map((dir) => Study.open(dir));
    const study = Study.openOrCreate(args.study);
    printResult(
      args.format,
      await mergeStudies(study, sources, interruptSignal()),
      ({ copied, present }) => `Segments copied: ${count(copied)}. Already there: ${count(present)}.`,
    );
    await sayLabelRun(study);
  },
);
