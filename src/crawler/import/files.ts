// Finds the files to import and tells their formats apart.

import { existsSync } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import { messageOf, UserError } from '../../base/errors.js';
import { isZip } from '../../base/zip.js';

export type Format = 'warc' | 'wacz' | 'mhtml' | 'mind2web' | 'html';

export interface InputFile {
  /** As the user would write it. */
  name: string;
  path: string;
  /** Its path within the folder that was named; absent for a file that was named itself. */
  below?: string;
  size: number;
  modified: string;
  format: Format;
}

const ENDINGS: [RegExp, Format][] = [
  [/\.warc(\.gz)?(\.open)?$/i, 'warc'],
  [/\.wacz$/i, 'wacz'],
  [/\.mht(ml)?$/i, 'mhtml'],
  [/\.[xs]?html?$/i, 'html'],
];

/** A named file must be of a known format. In a folder, other files are passed over. */
export async function findFiles(names: string[]): Promise<{ files: InputFile[]; passedOver: string[] }> {
  const passedOver: string[] = [];
  const files = new Map<string, InputFile>();
  async function visit(name: string, below?: string): Promise<void> {
    const facts = await stat(name);
    if (facts.isDirectory()) {
      for (const entry of (await readdir(name, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const child = join(name, entry.name);
        if (entry.name.startsWith('.') || (entry.isDirectory() && holdsNoPages(child))) continue;
        // A link to a folder could lead in a circle.
        if (entry.isSymbolicLink() && !(await stat(child).catch(() => undefined))?.isFile()) continue;
        await visit(child, join(below ?? '', entry.name));
      }
      return;
    }
    const format = facts.isFile() ? formatOf(name, await startOf(name), below === undefined) : undefined;
    const path = resolve(name);
    if (format) files.set(path, { name, path, below, size: facts.size, modified: facts.mtime.toISOString(), format });
    else if (below) passedOver.push(name);
    else
      throw new UserError(
        `${name} is not a WARC, WACZ, MHTML, HTML or Mind2Web file. If it is a site list, use \`prismata run\`.`,
      );
  }
  for (const name of names) {
    await visit(name).catch((cause) => {
      throw cause instanceof UserError ? cause : new UserError(`Cannot read ${name}: ${messageOf(cause)}`, { cause });
    });
  }
  if (!files.size) throw new UserError(`${names.join(', ')} holds no WARC, WACZ, MHTML, HTML or Mind2Web file.`);
  return { files: [...files.values()], passedOver };
}

/** A study, or the frames and assets that a browser saves beside a page. */
function holdsNoPages(folder: string): boolean {
  const page = folder.replace(/[_-](files|Dateien|fichiers|archivos|arquivos|bestanden)$/, '');
  const beside = page !== folder && ['.html', '.htm'].some((ending) => existsSync(page + ending));
  return beside || existsSync(join(folder, 'study.json'));
}

async function startOf(path: string): Promise<Buffer> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(4096), 0, 4096, 0).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** Content decides; the name does where the content is damaged or is markup of no clear kind. */
function formatOf(name: string, start: Buffer, named: boolean): Format | undefined {
  const text = start.toString().trimStart();
  if (text.startsWith('WARC/') || unpacked(start).startsWith('WARC/')) return 'warc';
  if (/^[\w-]+:/.test(text) && /^content-type:\s*multipart\/related/im.test(text)) return 'mhtml';
  if (/^\[?\s*\{/.test(text) && /"(annotation_id|confirmed_task|action_uid)"/.test(text)) return 'mind2web';
  const markup = text.replace(/<!--.*?-->|<\?xml.*?>/gs, '');
  if (/^\s*<(!doctype html|html|head|body)\b/i.test(markup) || (named && text.startsWith('<'))) return 'html';
  if (named && isZip(start)) return 'wacz';
  return ENDINGS.find(([ending]) => ending.test(basename(name)))?.[1];
}

function unpacked(start: Buffer): string {
  try {
    return gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1', 0, 5);
  } catch {
    return '';
  }
}
