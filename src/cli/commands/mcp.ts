import { appendFileSync, readFileSync } from 'node:fs';
import { command, listOption, numberOption, requiredOption, textOption } from '../command.js';
import { defenseFrom, defenseOptions } from '../defense-options.js';

export default command(
  'mcp',
  'Serve a guarded browser to an agent, over MCP on standard input and output',
  (yargs) =>
    yargs.options({
      task: requiredOption("The user's task"),
      allow: listOption('More hosts that the browser may go to'),
      'storage-state': textOption("Start with the cookies in this file of Playwright's"),
      headed: { type: 'boolean', describe: "Show the browser's window" },
      log: textOption('Append decisions to this file [default: standard error]'),
      timeout: { ...numberOption('timeout', 1, 'Seconds for one action'), default: 30 },
      ...defenseOptions,
    }),
  async (args) => {
    const { task, allow, storageState, headed, log: file, timeout } = args;
    const { serveMcp } = await import('../../defense/mcp/server.js');
    // A wrong path is reported now, not at the agent's first action.
    if (storageState) readFileSync(storageState);
    if (file) appendFileSync(file, '', { mode: 0o600 });
    const log = file ? (decision: object) => appendFileSync(file, `${JSON.stringify(decision)}\n`) : undefined;
    await serveMcp({ ...(await defenseFrom(args)), task, allow, storageState, headed, log, timeoutMs: 1000 * timeout });
  },
);
