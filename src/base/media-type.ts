// What Content-Type headers say, by the Fetch standard's "extract a MIME type".

import { MIMEType } from 'node:util';

export interface MediaType {
  /** Type and subtype in lower case; empty where no header gives any. */
  essence: string;
  charset?: string;
}

export const XHTML = 'application/xhtml+xml';

/** A comma within quotes parts nothing. */
const LIST_ITEM = /(?:"(?:\\.|[^"\\])*"?|[^,"])+/g;

/** `header` has all the values, with commas between. The last sound one wins, and keeps an earlier charset of its type. */
export function mediaType(header: string): MediaType {
  let first: MediaType = { essence: '' };
  let last = first;
  for (const value of header.match(LIST_ITEM) ?? []) {
    const type = parsed(value);
    if (!type || type.essence === '*/*') continue;
    if (type.essence !== first.essence) first = type;
    last = { essence: type.essence, charset: type.charset ?? first.charset };
  }
  return last;
}

export const mediaTypeOf = (headers: readonly [string, string][]): MediaType =>
  mediaType(headers.flatMap(([name, value]) => (name === 'content-type' ? value : [])).join());

/** A browser knows a local file as XHTML by its name alone. */
export const isXhtmlFile = (name: string): boolean => /\.xht(ml)?$/i.test(name);

export const isHtmlType = ({ essence }: MediaType): boolean => essence === 'text/html' || essence === XHTML;

function parsed(value: string): MediaType | undefined {
  try {
    const { essence, params } = new MIMEType(value);
    return { essence, charset: params.get('charset') ?? undefined };
  } catch {
    return undefined;
  }
}
