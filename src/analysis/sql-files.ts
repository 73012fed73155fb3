import { readFileSync } from 'node:fs';
import { packageFile } from '../base/package.js';

/** The text of a file under `sql/`, named without its ending. */
export const sqlFile = (name: string): string => readFileSync(packageFile('sql', `${name}.sql`), 'utf8');
