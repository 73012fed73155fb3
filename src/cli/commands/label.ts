import { command, say, studyOption, weightsOption } from '../command.js';
import { interruptSignal } from '../interrupt.js';
import { Progress } from '../progress.js';

export default command(
  'label',
  'Label the stored pages that this labeler has not labelled',
  (yargs) => yargs.options({ ...studyOption, ...weightsOption }),
  async ({ study, weights }) => {
    const { labelStudy, Study } = await import('../../store/index.js');
    const progress = new Progress();
    const onProgress = (done: number, total: number) => progress.update({ done, total });
    const labelled = await labelStudy(Study.open(study), { weights, signal: interruptSignal(), onProgress });
    progress.finish();
    if (!labelled) say('Every page is already labelled.');
  },
);
