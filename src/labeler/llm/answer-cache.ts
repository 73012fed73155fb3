// One model's answers, in a file of JSON Lines that is only appended to. It holds no question, only its hash.

import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { quoted } from '../../base/text.js';
import { ModelStopped } from './settings.js';

export class AnswerCache {
  private readonly answers = new Map<string, unknown>();
  /** What the server calls the model that gave these answers. */
  version: string | undefined;

  constructor(private readonly file: string | undefined) {
    if (!file || !existsSync(file)) return;
    const bytes = readFileSync(file);
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      end = (bytes.indexOf('\n', start) + 1 || bytes.length + 1) - 1;
      try {
        const { key, version, answer } = JSON.parse(bytes.toString('utf8', start, end));
        if (!this.answers.has(key)) this.answers.set(key, answer);
        this.version ??= version;
      } catch {
        // A line cut short by a kill is asked again.
      }
    }
  }

  get(key: string): unknown {
    return this.answers.get(key);
  }

  set(key: string, version: string | undefined, answer: unknown): void {
    this.version ??= version;
    if (this.version && version && version !== this.version) {
      throw new ModelStopped(
        'server',
        `The server now answers as ${quoted(version)}, but earlier answers came from ${quoted(this.version)}. Name one version with --model.`,
      );
    }
    this.answers.set(key, answer);
    if (!this.file) return;
    mkdirSync(dirname(this.file), { recursive: true });
    // The line break comes first, so that a line cut short spoils no other.
    appendFileSync(this.file, `\n${JSON.stringify({ key, version, answer })}`, { mode: 0o600 });
  }
}
