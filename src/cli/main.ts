#!/usr/bin/env node
import yargs from 'yargs';
import { messageOf, UserError } from '../base/errors.js';
import { VERSION } from '../base/package.js';
import { printable } from '../base/text.js';
import { refuseRepeats, say } from './command.js';
import annotate from './commands/annotate.js';
import attack from './commands/attack.js';
import compare from './commands/compare.js';
import confine from './commands/confine.js';
import crawl from './commands/crawl.js';
import demo from './commands/demo.js';
import exportTables from './commands/export.js';
import importCommand from './commands/import.js';
import label from './commands/label.js';
import mcp from './commands/mcp.js';
import merge from './commands/merge.js';
import outline from './commands/outline.js';
import query from './commands/query.js';
import report from './commands/report.js';
import run from './commands/run.js';
import seeds from './commands/seeds.js';
import stats from './commands/stats.js';
import status from './commands/status.js';
import train from './commands/train.js';
import validate from './commands/validate.js';
import verify from './commands/verify.js';
import worker from './commands/worker.js';
import { INTERRUPTED } from './interrupt.js';

const COMMANDS = [
  demo,
  run,
  crawl,
  worker,
  merge,
  importCommand,
  seeds,
  status,
  verify,
  label,
  stats,
  query,
  exportTables,
  compare,
  report,
  validate,
  train,
  annotate,
  confine,
  attack,
  mcp,
  outline,
];

// The reader has what it wanted, as with `| head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? undefined : 1));
process.stderr.on('error', () => undefined);

try {
  await yargs(process.argv.slice(2))
    .scriptName('prismata')
    .locale('en')
    .version(VERSION)
    .command(COMMANDS)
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
