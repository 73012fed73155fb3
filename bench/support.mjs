// What the benchmarks share.

import { createReadStream, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../dist/base/package.js';

export const BIN = packageFile('dist/cli/main.js');

/** An empty folder that is removed when the process exits. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'prismata-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The HTML responses in a folder of WARC files. `read()` gives the decoded body, until the next is pulled. */
export async function* htmlResponses(folder) {
  const { WARCParser } = await import('warcio');
  for (const name of readdirSync(folder).filter((file) => /\.warc(\.gz)?$/.test(file))) {
    for await (const record of new WARCParser(createReadStream(join(folder, name)))) {
      const type = record.warcType === 'response' ? record.httpHeaders?.headers.get('content-type') : undefined;
      if (type?.includes('html')) yield { url: record.warcTargetURI, type, read: () => record.readFully(true) };
    }
  }
}
