// The study folder: its format version, the provenance of each run, and results that commands keep for the report.

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf, UserError } from '../base/errors.js';
import { VERSION } from '../base/package.js';

export const FORMAT_VERSION = 1;

export interface Run {
  id: string;
  command: string;
  started_at: string;
  settings: Record<string, unknown>;
  /** The name of the labeler that this run used. */
  label_run: string;
  versions: Record<string, string>;
}

/** Sorts by time, and is unique across machines. */
export const newId = (): string => `${Date.now().toString(36)}-${randomBytes(5).toString('hex')}`;

export class Study {
  private constructor(readonly dir: string) {}

  static open(dir: string): Study {
    const study = new Study(resolve(dir));
    const manifest = study.readJson<{ format?: unknown }>('study.json');
    if (!manifest) throw new UserError(`${dir} is not a study. Make one with \`prismata run\` or \`prismata import\`.`);
    if (manifest.format !== FORMAT_VERSION) {
      throw new UserError(
        `${dir} has study format ${JSON.stringify(manifest.format)}; this version reads format ${FORMAT_VERSION}. Upgrade Prismata.`,
      );
    }
    return study;
  }

  static openOrCreate(dir: string): Study {
    const study = new Study(resolve(dir));
    if (!existsSync(study.path('study.json'))) study.writeJson('study.json', { format: FORMAT_VERSION });
    return Study.open(dir);
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  /** The names of the committed segments, oldest first. */
  segments(): string[] {
    return this.list('segments');
  }

  /** `settings` are stored as given: leave keys and passwords out. */
  beginRun(command: string, settings: Record<string, unknown>, labelRun: string, versions = {}): Run {
    const run: Run = {
      id: newId(),
      command,
      started_at: new Date().toISOString(),
      settings,
      label_run: labelRun,
      versions: { prismata: VERSION, node: process.versions.node, ...versions },
    };
    this.writeJson(`runs/${run.id}.json`, run);
    return run;
  }

  /** Oldest first. */
  runs(): Run[] {
    return this.readAll<Run>('runs');
  }

  /** The JSON files of a folder, by name. */
  readAll<T>(folder: string): T[] {
    return this.list(folder)
      .filter((name) => name.endsWith('.json'))
      .map((name) => this.readJson<T>(`${folder}/${name}`)!);
  }

  readJson<T>(name: string): T | undefined {
    const file = this.path(name);
    if (!existsSync(file)) return undefined;
    try {
      return JSON.parse(readFileSync(file, 'utf8'));
    } catch (cause) {
      throw new UserError(
        `Cannot read ${file}: ${messageOf(cause)}${/^(runs|pauses)\//.test(name) ? '. Run `prismata verify`.' : ''}`,
        { cause },
      );
    }
  }

  writeJson(name: string, value: unknown): void {
    const file = this.path(name);
    try {
      replaceFile(file, `${JSON.stringify(value, null, 2)}\n`);
    } catch (cause) {
      throw writeError(file, cause);
    }
  }

  list(folder: string): string[] {
    const names = existsSync(this.path(folder)) ? readdirSync(this.path(folder)) : [];
    return names.filter((name) => !name.startsWith('.')).sort();
  }
}

/** The file is whole, or as it was. */
export function replaceFile(file: string, text: string): void {
  const draft = `${file}.${newId()}.draft`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text, { flush: true });
  renameSync(draft, file);
}

export const writeError = (path: string, cause: unknown): UserError =>
  new UserError(
    `Cannot write ${path}: ${messageOf(cause)}. What was stored is safe; mend this and run the command again.`,
    {
      cause,
    },
  );
