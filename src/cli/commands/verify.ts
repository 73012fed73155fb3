import { count } from '../../base/format.js';
import { printable } from '../../base/text.js';
import type { Verification } from '../../store/integrity.js';
import { command, formatOption, printResult, studyOption } from '../command.js';

function verificationText({ segments, damaged, set_aside_before }: Verification): string {
  return [
    ...damaged.map(({ part, problem, captures }) =>
      printable(`${part}: ${problem}. Captures lost: ${captures ?? 'unknown'}.`),
    ),
    `Segments checked: ${count(segments)}. Damaged parts: ${count(damaged.length)}.`,
    ...(damaged.length ? ['They are now in damaged/. Run the crawl, import or labelling again to replace them.'] : []),
    ...(set_aside_before ? [`Set aside earlier: ${count(set_aside_before)}.`] : []),
  ].join('\n');
}

export default command(
  'verify',
  "Check a study's checksums, and set damaged segments aside",
  (yargs) => yargs.options({ ...studyOption, ...formatOption }),
  async (args) => {
    const { Study, verifyStudy } = await import('../../store/index.js');
    const result = await verifyStudy(Study.open(args.study));
    printResult(args.format, result, verificationText);
    if (result.damaged.length) process.exitCode = 1;
  },
);
