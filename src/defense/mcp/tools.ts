// playwright-mcp's tools, less those that could show withheld content or act without a ref.

import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Guard } from '../guard/guard.js';
import { Refusal } from '../guard/refusal.js';

export interface Tool {
  name: string;
  description: string;
  input: z.ZodRawShape;
  readOnly?: boolean;
  /** Unless this returns a reply of its own, the reply is a new observation. */
  run(guard: Guard, args: never): Promise<unknown>;
}

const tool = <Input extends z.ZodRawShape>(
  name: string,
  description: string,
  input: Input,
  run: (guard: Guard, args: z.infer<z.ZodObject<Input>>) => Promise<unknown>,
  readOnly = false,
): Tool => ({ name: `browser_${name}`, description, input, run, readOnly });

const control = {
  element: z.string().optional().describe('What the control is, in words'),
  target: z.string().describe('A ref of the latest snapshot, such as e4. Selectors are refused'),
};

const LONGEST_WAIT_S = 30;

async function waitFor(
  guard: Guard,
  time: number | undefined,
  text?: string,
  textGone?: string,
): Promise<string | undefined> {
  const end = Date.now() + 1000 * (time ?? 5);
  if (!text && !textGone) return sleep(end - Date.now(), undefined);
  // It searches the observation: a search of the page would tell what the withheld text says.
  const holds = (observation: string, words: string) => observation.includes(JSON.stringify(words).slice(1, -1));
  for (; ; await sleep(200)) {
    const { observation } = await guard.observe();
    if ((!text || holds(observation, text)) && !(textGone && holds(observation, textGone))) return observation;
    if (Date.now() > end) throw new Refusal('failed', 'The snapshot did not change in that way in time.');
  }
}

// A tab's title and path may be a third party's words.
const listTabs = ({ tabs }: Guard): string =>
  tabs.pages
    .map(
      (page, index) =>
        `- ${index}: ${page === tabs.current ? '(current) ' : ''}${URL.parse(page.url())?.host || 'blank'}`,
    )
    .join('\n');

export const TOOLS: readonly Tool[] = [
  tool('navigate', 'Open a URL on a site of the task', { url: z.string() }, (guard, { url }) =>
    guard.navigate(
      /^[a-z][a-z\d+.-]*:(?!\d)/i.test(url)
        ? url
        : `${/^(localhost|[\d.]+)(:|\/|$)/.test(url) ? 'http' : 'https'}://${url}`,
    ),
  ),
  tool('navigate_back', 'Go back to the previous page', {}, (guard) => guard.goBack()),
  tool('snapshot', 'Read the page. Only controls with a ref can be used', {}, async () => undefined, true),
  tool(
    'click',
    'Click a control with the left button',
    {
      ...control,
      doubleClick: z.boolean().optional(),
      button: z.literal('left').optional(),
      modifiers: z.array(z.string()).max(0).optional(),
    },
    (guard, { target, doubleClick }) => guard.click(target, { clickCount: doubleClick ? 2 : 1 }),
  ),
  tool('hover', 'Move the mouse over a control', control, (guard, { target }) => guard.hover(target)),
  tool(
    'type',
    'Replace the text of a field',
    {
      ...control,
      text: z.string(),
      submit: z.boolean().optional().describe('Press Enter afterwards'),
      slowly: z.boolean().optional().describe('Type one key at a time'),
    },
    (guard, { target, text, submit, slowly }) => guard.type(target, text, { submit, slowly }),
  ),
  tool(
    'select_option',
    'Choose options of a list by label or value',
    { ...control, values: z.array(z.string()) },
    (guard, { target, values }) => guard.select(target, values),
  ),
  tool(
    'fill_form',
    'Fill several fields in order, stopping at the first that is refused',
    {
      fields: z.array(
        z.object({
          ...control,
          name: z.string().optional(),
          type: z.enum(['textbox', 'checkbox', 'radio', 'combobox', 'slider']),
          value: z.string().describe('For a checkbox or a radio button, true or false'),
        }),
      ),
    },
    async (guard, { fields }) => {
      for (const [at, { target, type, value }] of fields.entries()) {
        const isToggle = type === 'checkbox' || type === 'radio';
        const filled = isToggle
          ? guard.setChecked(target, value === 'true')
          : guard[type === 'combobox' ? 'select' : 'type'](target, value);
        await filled.catch(({ reason, message }: Refusal) => {
          throw new Refusal(reason, `Field ${at + 1} of ${fields.length}: ${message}`);
        });
      }
    },
  ),
  tool('press_key', 'Press a key, such as Enter, Tab or ArrowDown', { key: z.string() }, (guard, { key }) =>
    guard.press(key),
  ),
  tool(
    'handle_dialog',
    'Dialogs are dismissed at once. To accept a confirmation, call this and then repeat the action that raised it',
    { accept: z.boolean() },
    async (guard, { accept }) => {
      guard.confirmNext(accept);
      return accept ? 'Repeat the action: its confirmation will be accepted.' : 'Dialogs are dismissed.';
    },
  ),
  tool(
    'wait_for',
    'Wait for a time, or for text to appear in or leave the snapshot',
    {
      time: z.number().min(0).max(LONGEST_WAIT_S).optional().describe('Seconds; 5 unless given'),
      text: z.string().optional(),
      textGone: z.string().optional(),
    },
    (guard, { time, text, textGone }) => waitFor(guard, time, text, textGone),
    true,
  ),
  tool(
    'tabs',
    'List, open, select or close tabs',
    {
      action: z.enum(['list', 'new', 'close', 'select']),
      index: z.number().int().optional(),
      url: z.string().optional(),
    },
    async (guard, { action, index, url }) => {
      if (action !== 'list') await guard.tab(action, index);
      if (action === 'new' && url) return guard.navigate(url);
      return action === 'select' ? undefined : listTabs(guard);
    },
  ),
];
