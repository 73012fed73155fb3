import { UserError } from '../../base/errors.js';
import { command, formatOption, printResult, say, viewOptions, withViews } from '../command.js';
import { defenseFrom, defenseOptions } from '../defense-options.js';
import { usageText } from '../model-options.js';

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
      .options({ ...viewOptions, ...formatOption, ...defenseOptions }),
  async (args) => {
    const [{ validate }, { validationText }, { VALIDATION_FILE }] = await Promise.all([
      import('../../evaluation/validation/validate.js'),
      import('../../evaluation/validation/validation-text.js'),
      import('../../analysis/validation-result.js'),
    ]);
    const { model, ...defense } = await defenseFrom(args);
    await withViews(args, async (views) => {
      const result = await validate(views, args.annotations, defense);
      printResult(args.format, result, validationText);
      if (model) say(usageText(model));
      if (result.sources.length || result.defense.length) views.study.writeJson(VALIDATION_FILE, result);
      else throw new UserError('Nothing could be scored. Mend the marks or label the pages that are listed.');
    });
  },
);
