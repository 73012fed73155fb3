import { writeFile } from 'node:fs/promises';
import { writeWhole } from '../../analysis/write-whole.js';
import { count, counted, percent, shortOf, table } from '../../base/format.js';
import {
  command,
  formatOption,
  numberOption,
  printResult,
  requiredOption,
  say,
  viewOptions,
  withViews,
} from '../command.js';

export default command(
  'train <annotations..>',
  'Train the judge and the auditor on annotated pages of a study, and cross-validate them by site',
  (yargs) =>
    yargs
      .positional('annotations', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'Files of exhaustive annotations',
      })
      .options({
        ...viewOptions,
        out: requiredOption('The weights file to write, for --weights'),
        seed: { ...numberOption('seed', 0, 'The same seed and pages give the same weights'), default: 1 },
        ...formatOption,
      }),
  async (args) => {
    const { trainOnStudy } = await import('../../evaluation/train-on-study.js');
    const { encodeWeights } = await import('../../labeler/models/weights.js');
    const training = await withViews(args, (views) =>
      trainOnStudy(views, args.annotations, { seed: args.seed, onProgress: say }),
    );
    await writeWhole(args.out, (draft) => writeFile(draft, encodeWeights(training.weights)));
    const { pages, sites, folds, cross_validation, left_out } = training;
    printResult(args.format, { pages, sites, folds, left_out, cross_validation }, () => {
      const rows = Object.entries(cross_validation).map(([role, { precision, recall, f1, caught, kept }]) => [
        role.replaceAll('_', ' '),
        ...[precision, recall, f1].map((score) => shortOf(1, score, 3)),
        ...[caught, kept].map(percent),
      ]);
      return [
        `Trained on ${counted(pages, 'page')} of ${counted(sites, 'site')}. Left out: ${count(left_out.not_in_study)} not in the study, ${count(left_out.not_exhaustive)} not exhaustive.`,
        `Cross-validation in ${folds} folds, split by site:\n`,
        table(['', 'precision', 'recall', 'F1', 'caught', 'kept'], rows),
      ].join('\n');
    });
  },
);
