// Imports other people's archives and saved pages. A damaged file gives what is sound in it and stops no other.

import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UserError } from '../../base/errors.js';
import { counted } from '../../base/format.js';
import { quoted } from '../../base/text.js';
import { parseAddress } from '../../seeds/address.js';
import type { Capture } from '../../store/capture.js';
import { Study } from '../../store/study.js';
import { findFiles, type InputFile } from './files.js';
import { htmlCapture } from './html-file.js';
import { type ImportCounts, type IsNew, type RecordOptions, recordImport } from './record.js';
import { WarcImport } from './warc.js';

export interface ImportOptions extends RecordOptions {
  /** The address of an HTML file, or of the folder that holds several. */
  url?: string;
  /** Import only so many Mind2Web steps, drawn with `seed`. */
  steps?: number;
  seed?: number;
}

export interface ImportResult extends ImportCounts {
  /** Archived responses that are no pages. */
  others: number;
  /** The files in folders that are of no known format. */
  passedOver: string[];
  /** A message for each fault found in a file, with the file's name. */
  damaged: string[];
}

const MOST_MESSAGES_A_FILE = 10;

/** `names` are files or folders. The study is made only once they are all found. */
export async function importFiles(
  names: string[],
  studyDir: string,
  options: ImportOptions = {},
): Promise<ImportResult> {
  const { steps, seed = 1 } = options;
  const { files, passedOver } = await findFiles(names);
  const url = options.url === undefined ? undefined : checkedUrl(options.url, names, files);
  const shards = files.filter(({ format }) => format === 'mind2web');
  if (steps !== undefined && !shards.length) throw new UserError('--steps is for Mind2Web files, and none was given.');
  const sample =
    steps === undefined ? undefined : await (await import('./mind2web.js')).sampleSteps(shards, steps, seed);

  const warcs = new WarcImport();
  const messages: string[] = [];
  const folders: string[] = [];
  function temporaryFile(): string {
    folders.push(mkdtempSync(join(tmpdir(), 'prismata-')));
    return join(folders.at(-1)!, 'nested.wacz');
  }

  async function* pagesOf(file: InputFile, isNew: IsNew, damaged: (what: string) => void): AsyncGenerator<Capture> {
    if (!file.size) return damaged('the file is empty');
    const open = () => createReadStream(file.path, { highWaterMark: 2 ** 20 });
    const wanted = (key: string) => (sample?.has(key) ?? true) && isNew(key);
    switch (file.format) {
      case 'html':
        return yield await htmlCapture(file, url);
      case 'warc':
        return yield* warcs.pages({ source: 'warc', open, damaged });
      case 'wacz':
        return yield* (await import('./wacz.js')).waczPages(file.path, { warcs, damaged, temporaryFile });
      case 'mhtml':
        return yield await (await import('./mhtml.js')).mhtmlCapture(file, damaged);
      case 'mind2web':
        return yield* (await import('./mind2web.js')).mind2webPages(file, wanted, damaged);
    }
  }

  async function* captures(isNew: IsNew): AsyncGenerator<Capture> {
    for (const file of files) {
      let faults = 0;
      function damaged(what: string): void {
        if (++faults <= MOST_MESSAGES_A_FILE) messages.push(`${file.name}: ${what.replace(/\.$/, '')}.`);
      }
      try {
        yield* pagesOf(file, isNew, damaged);
      } catch (error) {
        damaged(messageOf(error));
      }
      if (faults > MOST_MESSAGES_A_FILE)
        messages.push(`${file.name}: ${counted(faults - MOST_MESSAGES_A_FILE, 'more fault')}.`);
    }
    yield* warcs.revisited();
  }

  const settings = { inputs: names, files: files.length, url, ...(sample && { steps, seed }) };
  try {
    const counts = await recordImport(Study.openOrCreate(studyDir), settings, captures, options);
    return { ...counts, others: warcs.others, passedOver, damaged: messages };
  } finally {
    for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  }
}

function checkedUrl(text: string, names: string[], files: InputFile[]): string {
  const url = parseAddress(text)?.url;
  if (!url) throw new UserError(`--url takes an http(s) URL, not ${quoted(text)}.`);
  if (names.length > 1 || !files.some(({ format }) => format === 'html')) {
    throw new UserError('--url gives the address of one HTML file or of one folder of them. Import each on its own.');
  }
  return url;
}
