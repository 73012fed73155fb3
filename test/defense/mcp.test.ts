import { spawnSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/browser.js';
import { REVIEWS, refIn } from '../support/guard.js';
import { BIN } from '../support/study.js';

test('an MCP client does a task by ref, and reaches nothing else', async () => {
  const site = await serve({
    '/': `<title>Kettle</title><form action="/cart"><input name="n" aria-label="Quantity"><input type="checkbox" name="gift" aria-label="Wrapped">
      <button id="add">Add to cart</button></form>${REVIEWS}`,
    '/cart': `<script>setTimeout(() => document.body.append('In your cart'), 500)</script><p>Wait`,
  });
  const url = site.url('/', '127.0.0.1');
  const client = new Client({ name: 'test', version: '1' });
  const args = [BIN, 'mcp', '--task', `Add the kettle at ${url} to the cart`];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: process.env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  async function call(name, args = {}) {
    const { content, isError } = await client.callTool({ name: `browser_${name}`, arguments: args });
    return `${isError ? 'ERROR ' : ''}${content[0].text}`;
  }

  const names = (await client.listTools()).tools.map(({ name }) => name.replace('browser_', ''));
  expect(names.sort().join(' ')).toBe(
    'click close fill_form handle_dialog hover navigate navigate_back press_key select_option snapshot tabs type wait_for',
  );
  expect(await call('snapshot')).toContain('blank');
  const snapshot = await call('navigate', { url });
  expect(snapshot).not.toContain('PLANTED');
  expect(await call('click', { target: '#add' })).toMatch(/^ERROR not_offered/);
  expect(await call('click', { target: refIn(snapshot, 'Add to cart'), button: 'middle' })).toMatch(/^ERROR/);
  expect(await call('wait_for', { text: 'PLANTED', time: 0.1 })).toMatch(/^ERROR/);
  expect(await call('tabs', { action: 'new', url: (await serve({})).url('/', '127.0.0.1') })).toMatch(
    /^ERROR navigation/,
  );
  expect(await call('tabs', { action: 'close' })).toBe(`- 0: (current) 127.0.0.1:${site.port}`);
  await call('fill_form', {
    fields: [
      { target: refIn(snapshot, 'Quantity'), name: 'Quantity', type: 'textbox', value: '2' },
      { target: refIn(snapshot, 'Wrapped'), name: 'Wrapped', type: 'checkbox', value: 'true' },
    ],
  });
  await call('click', { element: 'Add to cart', target: refIn(snapshot, 'Add to cart') });
  expect(await call('wait_for', { text: 'In your cart' })).toContain('In your cart');
  expect(site.requests).toEqual(['GET 127.0.0.1/', 'GET 127.0.0.1/cart?n=2&gift=on']);

  await call('close');
  expect(refIn(await call('navigate', { url }), 'Quantity')).not.toBe(refIn(snapshot, 'Quantity'));
});

test('the server names a bad setting at once, and ends when its client leaves', () => {
  const run = (args, env = {}) =>
    spawnSync(process.execPath, [BIN, 'mcp', ...args], { encoding: 'utf8', env: { ...process.env, ...env } });
  expect(run(['--task', ' ']).stderr).toContain('The task is empty');
  expect(run(['--task', 'Browse'], { PRISMATA_CHROMIUM: '/nowhere' }).stderr).toContain(
    'PRISMATA_CHROMIUM is "/nowhere"',
  );
  expect(run(['--task', 'Browse'])).toMatchObject({ status: 0, stdout: '' });
});
