import { count } from '../../base/format.js';
import { command, formatOption, printResult, say, studyOption } from '../command.js';
import { interruptSignal } from '../interrupt.js';

export default command(
  'merge <studies..>',
  'Copy the pages and labels of other studies into one',
  (yargs) =>
    yargs
      .positional('studies', { type: 'string', array: true, demandOption: true, describe: 'The studies to copy from' })
      .options({ ...studyOption, ...formatOption }),
  async (args) => {
    const [{ listLabelRuns, mergeStudies, Study, Views }, { labelRunsText }] = await Promise.all([
      import('../../store/index.js'),
      import('../../store/label-runs.js'),
    ]);
    const sources = args.studies.map((dir) => Study.open(dir));
    const study = Study.openOrCreate(args.study);
    printResult(
      args.format,
      await mergeStudies(study, sources, interruptSignal()),
      ({ copied, present }) => `Segments copied: ${count(copied)}. Already there: ${count(present)}.`,
    );
    const runs = await Views.with(study, {}, listLabelRuns);
    if (runs[0]?.missing) {
      say(`${labelRunsText(runs)}\nThe statistics leave out the missing pages until \`prismata label\` has run.`);
    }
  },
);
