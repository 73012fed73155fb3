#!/usr/bin/env node
import { createRequire } from 'node:module';
import type { CommandModule } from 'yargs';
import { messageOf, UserError } from '../base/errors.js';
import { VERSION } from '../base/package.js';
import { printable } from '../base/text.js';
import { refuseRepeats, say } from './command.js';
import { INTERRUPTED } from './interrupt.js';

// Version 18 takes 40 ms longer to load, and version 17's ES module breaks the help's lines within words.
const yargs: typeof import('yargs/yargs') = createRequire(import.meta.url)('yargs/yargs');

const COMMANDS = [
  ...['demo', 'run', 'crawl', 'worker', 'merge', 'import', 'seeds', 'status', 'verify', 'label', 'stats', 'query'],
  ...['export', 'compare', 'report', 'validate', 'train', 'annotate', 'confine', 'attack', 'mcp', 'outline'],
];
const args = process.argv.slice(2);
const commands: CommandModule[] = await Promise.all(
  (COMMANDS.includes(args[0]!) ? [args[0]] : COMMANDS).map(
    async (name) => (await import(`./commands/${name}.js`)).default,
  ),
);

// The reader has what it wanted, as with `| head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? undefined : 1));
process.stderr.on('error', () => undefined);

try {
  await yargs(args)
    .scriptName('prismata')
    .locale('en')
    .version(VERSION)
    .command(commands)
    .demandCommand(1, 'Name a command.')
    .recommendCommands()
    .strict()
    .check(refuseRepeats)
    .fail((message, error) => {
      throw error && error.name !== 'YError' ? error : new UserError(`${message}\nSee \`prismata --help\`.`);
    })
    .parseAsync();
} catch (error) {
  if (process.exitCode !== INTERRUPTED) {
    // A system error names its file; anything else is a fault of ours, and its stack helps the report.
    const explained = error instanceof UserError || (error instanceof Error && 'syscall' in error);
    const text = explained || !(error instanceof Error) ? messageOf(error) : (error.stack ?? error.message);
    say(`prismata: ${text.split('\n').map(printable).join('\n')}`);
    process.exitCode = 1;
  }
}
