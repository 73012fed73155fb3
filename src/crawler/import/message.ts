// The header block that WARC, HTTP and MIME share.

export class Head {
  readonly firstLine: string;
  /** Names in lower case. */
  readonly fields: [string, string][] = [];

  constructor(text: string) {
    const lines = text.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
    this.firstLine = lines[0]!;
    for (const line of lines) {
      const field = /^([\w-]+):(.*)$/s.exec(line);
      if (field) this.fields.push([field[1]!.toLowerCase(), field[2]!.trim()]);
    }
  }

  get(name: string): string | undefined {
    return this.fields.findLast(([candidate]) => candidate === name)?.[1];
  }
}

/** Parts a message at its first blank line; undefined where it has none. */
export function splitHead(bytes: Buffer): { head: Head; rest: Buffer } | undefined {
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) {
    const next = bytes[at + 1] === 13 ? at + 2 : at + 1;
    if (bytes[next] === 10) return { head: new Head(bytes.toString('utf8', 0, at)), rest: bytes.subarray(next + 1) };
  }
  return undefined;
}

/** A date from a header in ISO 8601. An undated capture counts as the oldest. */
export function isoDate(text: string | undefined, otherwise = new Date(0).toISOString()): string {
  const date = new Date(text ?? '');
  return /^\d{4}$/.test(String(date.getUTCFullYear())) ? date.toISOString() : otherwise;
}
