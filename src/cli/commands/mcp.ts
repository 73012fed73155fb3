import { appendFileSync, readFileSync } from 'node:fs';
import { atLeast, command } from '../command.js';
import { defenseFrom, defenseOptions } from '../defense-options.js';

export default command(
  'mcp',
  'Serve a guarded browser to an agent, over MCP on standard input and output',
  (yargs) =>
    yargs.options({
      task: { type: 'string', demandOption: true, requiresArg: true, describe: "The user's task" },
      allow: { type: 'string', array: true, requiresArg: true, describe: 'More hosts that the browser may go to' },
      'storage-state': {
        type: 'string',
        requiresArg: true,
        describe: "Start with the cookies in this file of Playwright's",
      },
      headed: { type: 'boolean', describe: "Show the browser's window" },
      log: { type: 'string', requiresArg: true, describe: 'Append decisions to this file [default: standard error]' },
      timeout: { type: 'number', default: 30, coerce: atLeast('timeout', 1), describe: 'Seconds for one action' },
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
