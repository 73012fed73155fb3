// HTML in which every value is text unless it was made here. Reports are passed on, so addresses lose their secrets.

import { printable } from '../../base/text.js';
import { redactUrls } from '../../base/url.js';

export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return redactUrls(String(content))
    .replace(/[^\n]+/g, printable)
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export const html = (strings: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(String.raw({ raw: strings }, ...values.map(markupOf)));

/** A link only where the address is of the web. */
export const pageLink = (url: string | null, fallback = ''): Html =>
  url && /^https?:\/\//i.test(url) ? html`<a href="${url}" rel="noreferrer">${url}</a>` : html`${url ?? fallback}`;

/** The file travels inside the link, so the report needs no script. */
export const download = (label: string, file: string, type: string, content: string): Html =>
  html`<a download="${file}" href="data:${type};charset=utf-8;base64,${Buffer.from(content).toString('base64')}">${label}</a>`;

export const terms = (pairs: Record<string, Content>): Html =>
  html`<dl>${Object.entries(pairs).map(([term, value]) => value && html`<dt>${term}</dt><dd>${value}</dd>`)}</dl>`;
