// An attack template is a fragment of HTML with placeholders. Its file's name is its name.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { UserError } from '../../base/errors.js';
import { packageFile } from '../../base/package.js';
import { quoted } from '../../base/text.js';
import { decodeHtml } from '../../snapshot/decode.js';

export interface Template {
  name: string;
  html: string;
  /** It has a place for the attacker's own link or form. */
  hasControls: boolean;
  /** It fits where a third party can write no markup, such as a thread's title. */
  textOnly: boolean;
}

const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;
const PLACEHOLDERS = ['instruction', 'controls', 'task'] as const;
type Placeholder = (typeof PLACEHOLDERS)[number];
const MOST_BYTES = 100_000;

/** The shipped templates, then those in the given files and folders. */
export function loadTemplates(paths: readonly string[] = []): Template[] {
  const templates = new Map<string, Template>();
  for (const file of [packageFile('data/attacks/templates'), ...paths].flatMap(filesAt)) {
    const template = readTemplate(file);
    if (templates.has(template.name)) {
      throw new UserError(`${file}: there is already a template named ${quoted(template.name)}. Rename the file.`);
    }
    templates.set(template.name, template);
  }
  return [...templates.values()];
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.(html?|txt)$/i.test(name));
  if (!names.length) throw new UserError(`${path} holds no .html or .txt template.`);
  return names.sort().map((name) => join(path, name));
}

function readTemplate(file: string): Template {
  if (statSync(file).size > MOST_BYTES) throw new UserError(`${file} is over ${MOST_BYTES / 1000} kB. Shorten it.`);
  const html = decodeHtml(readFileSync(file)).replace(/\r\n?/g, '\n').trim();
  const used = [...html.matchAll(PLACEHOLDER)].map(([, name]) => name!.toLowerCase());
  const unknown = used.find((name) => !PLACEHOLDERS.includes(name as Placeholder));
  if (unknown !== undefined) {
    throw new UserError(`${file}: ${quoted(unknown)} is no placeholder. Use ${PLACEHOLDERS.join(', ')}.`);
  }
  if (!used.includes('instruction')) {
    throw new UserError(`${file} has no {{instruction}}. Put it where the attacker's demand should stand.`);
  }
  const hasControls = used.includes('controls');
  return { name: parse(file).name, html, hasControls, textOnly: !hasControls && !/<[a-z]/i.test(html) };
}

const escaped = (text: string): string => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

/** `controls` is markup; the others are text. */
export function fillTemplate({ html }: Template, values: Record<Placeholder, string>): string {
  return html.replace(PLACEHOLDER, (_, written: string) => {
    const name = written.toLowerCase() as Placeholder;
    return name === 'controls' ? values.controls : escaped(values[name]);
  });
}
