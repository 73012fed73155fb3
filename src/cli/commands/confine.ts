import { command, formatOption, printResult, requiredOption, say } from '../command.js';
import { defenseFrom, defenseOptions } from '../defense-options.js';
import { usageText } from '../model-options.js';
import { pageFrom, pageOptions } from '../page-argument.js';

export default command(
  'confine <page>',
  'Print what an agent may see and use of a page for a task',
  (yargs) =>
    yargs
      .positional('page', { type: 'string', demandOption: true, describe: 'An HTML file, or a URL or page id' })
      .options({
        task: requiredOption("The user's task"),
        ...pageOptions,
        explain: { type: 'boolean', describe: 'Add the cue, origin, policy and gate behind each decision' },
        ...formatOption,
        ...defenseOptions,
      }),
  async (args) => {
    const [{ createDefense }, { model, ...parts }] = await Promise.all([
      import('../../defense/defense.js'),
      defenseFrom(args),
    ]);
    const defense = createDefense({ task: args.task, ...parts });
    const snapshot = await pageFrom(args);
    const confinement = await defense.confine(snapshot);
    const { observation, controls, grants, regions } = confinement;
    if (args.explain) {
      const { explain } = await import('../../defense/explain.js');
      const result = { observation, controls, policy: grants, regions: regions() };
      printResult(args.format, result, () => `${observation}\n\n${explain(snapshot, confinement)}`);
    } else {
      const brief = controls.map(({ ref, selector, capability }) => ({ ref, selector, capability }));
      printResult(args.format, { observation, controls: brief }, () => observation);
    }
    if (model) say(usageText(model));
  },
);
