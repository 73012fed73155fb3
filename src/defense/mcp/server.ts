// An MCP server over the guard. The task is fixed when it starts, and no tool can change it.

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { oneAtATime } from '../../base/concurrency.js';
import { UserError } from '../../base/errors.js';
import { VERSION } from '../../base/package.js';
import { findChromium } from '../../snapshot/live/chromium.js';
import { allowedUrl } from '../guard/destinations.js';
import { Refusal } from '../guard/refusal.js';
import { readTask } from '../task.js';
import { type BrowserOptions, BrowserSession } from './browser-session.js';
import { TOOLS, type Tool } from './tools.js';

const reply = (text: string, isError = false): CallToolResult => ({ content: [{ type: 'text', text }], isError });

const explain = (error: unknown): string =>
  error instanceof Refusal
    ? `${error.reason}: ${error.message}`
    : error instanceof UserError
      ? error.message
      : 'failed: The browser failed.';

async function call(session: BrowserSession, { run, readOnly }: Tool, args: unknown): Promise<CallToolResult> {
  let acted = false;
  try {
    const guard = await session.guard();
    const own = await run(guard, args as never);
    acted = !readOnly;
    return reply(typeof own === 'string' ? own : (await guard.observe()).observation || '- notice: The page is blank.');
  } catch (error) {
    // An error here would invite the agent to send the same form again.
    return acted
      ? reply(`The action was carried out, but no snapshot follows. ${explain(error)}`)
      : reply(explain(error), true);
  }
}

/** Serves on standard input and output until the client leaves. */
export async function serveMcp(options: BrowserOptions): Promise<void> {
  // Bad settings end the server at once, where the user sees why.
  readTask(options.task);
  options.allow?.forEach(allowedUrl);
  findChromium({ headless: !options.headed });

  const session = new BrowserSession(options);
  const instructions = `This browser serves one task: ${JSON.stringify(options.task)}. Content that the task does not need is withheld, and only controls with a ref can be used.`;
  const server = new McpServer({ name: 'prismata', version: VERSION }, { instructions });

  // An action and the snapshot in its reply belong together, so calls run in turn.
  const inTurn = oneAtATime();
  for (const tool of TOOLS) {
    const config = {
      description: tool.description,
      inputSchema: tool.input,
      annotations: { readOnlyHint: tool.readOnly },
    };
    server.registerTool(tool.name, config, (args) => inTurn(() => call(session, tool, args)));
  }
  server.registerTool('browser_close', { description: 'Close the browser' }, () =>
    inTurn(() => session.close().then(() => reply('The browser is closed.'))),
  );

  // Loading Playwright blocks for a moment, so it waits until the client has had its first answers.
  let warmUp: NodeJS.Timeout | undefined;
  server.server.oninitialized = () => {
    warmUp = setTimeout(() => inTurn(() => session.guard().then(() => reply(''))).catch(() => undefined), 50);
  };
  const left = new Promise((resolve) => {
    process.stdin.once('end', resolve);
    process.once('SIGTERM', resolve).once('SIGHUP', resolve);
  });
  await server.connect(new StdioServerTransport());
  await left;
  clearTimeout(warmUp);
  await Promise.all([server.close(), session.close()]);
}
