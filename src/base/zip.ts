import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import yauzl from 'yauzl';

export interface ZipMember {
  name: string;
  /** Unpacked, in bytes. */
  size: number;
  open(): Promise<Readable>;
}

export interface Zip {
  /** The files, without folders or the copies that macOS adds. */
  members: ZipMember[];
  close(): void;
}

export const isZip = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 4) === 'PK\x03\x04';

/** Reads the directory of a ZIP file, given its path or its bytes. Members are read only when opened. */
export async function openZip(source: string | Buffer): Promise<Zip> {
  const zip = await new Promise<yauzl.ZipFile>((resolve, reject) => {
    const done = (error: Error | null, opened: yauzl.ZipFile) => (error ? reject(error) : resolve(opened));
    if (typeof source === 'string') yauzl.open(source, { autoClose: false, lazyEntries: true }, done);
    else yauzl.fromBuffer(source, { lazyEntries: true }, done);
  });
  const read = promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip));
  const members: ZipMember[] = [];
  await new Promise((resolve, reject) => {
    zip.on('entry', (entry: yauzl.Entry) => {
      if (!/\/$|^__MACOSX\//.test(entry.fileName))
        members.push({ name: entry.fileName, size: entry.uncompressedSize, open: () => read(entry) });
      zip.readEntry();
    });
    zip.on('end', resolve).on('error', (error) => {
      zip.close();
      reject(error);
    });
    zip.readEntry();
  });
  return { members, close: () => zip.close() };
}
