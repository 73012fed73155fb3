import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The path of a file that ships with the package, such as `data/…` or `sql/…`. */
export const packageFile = (...parts: string[]): string => join(ROOT, ...parts);

export const readPackageJson = <T>(file: string): T => JSON.parse(readFileSync(packageFile(file), 'utf8'));

export const VERSION = readPackageJson<{ version: string }>('package.json').version;
