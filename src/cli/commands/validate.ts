import { UserError } from '../../base/errors.js';
import { command, formatOption, printResult, viewOptions, withViews } from '../command.js';

export default command(
  'validate <annotations..>',
  "Score a study's labels, and the defense, against annotations",
  (yargs) =>
    yargs
      .positional('annotations', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'JSON Lines files or Label Studio exports',
      })
      .options({ ...viewOptions, ...formatOption }),
  async (args) => {
    const [{ validate }, { validationText }, { VALIDATION_FILE }] = await Promise.all([
      import('../../evaluation/validation/validate.js'),
      import('../../evaluation/validation/validation-text.js'),
      import('../../analysis/validation-result.js'),
    ]);
    await withViews(args, async (views) => {
      const result = await validate(views, args.annotations);
      printResult(args.format, result, validationText);
      if (result.sources.length || result.defense.length) views.study.writeJson(VALIDATION_FILE, result);
      else throw new UserError('Nothing could be scored. Mend the marks or label the pages that are listed.');
    });
  },
);
