import { readdirSync, readFileSync } from 'node:fs';
import { packageFile } from '../base/package.js';

/** The text of a file under `sql/`, named without its ending. */
export const sqlFile = (name: string): string => readFileSync(packageFile('sql', `${name}.sql`), 'utf8');

export const questionSql = (name: string): string => sqlFile(`questions/${name}`);

/** The library of questions. Each file asks its question in its first line. */
export function questions(): { name: string; question: string }[] {
  return readdirSync(packageFile('sql/questions'))
    .filter((file) => file.endsWith('.sql'))
    .map((file) => file.slice(0, -'.sql'.length))
    .sort()
    .map((name) => ({ name, question: /^-- (.*)/.exec(questionSql(name))?.[1] ?? '' }));
}
