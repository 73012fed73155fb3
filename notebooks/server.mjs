// Serves the notebooks with Observable Notebook Kit, and answers their SQL cells from a study.
// package.json pins @lezer/lr for it: later versions refuse the dialect that its highlighter asks for.

import { config, observable } from '@observablehq/notebook-kit/vite';
import { createServer } from 'vite';
import { statistics, VALIDATION_FILE } from '../dist/analysis/index.js';
import { resolveSql } from '../dist/analysis/query.js';
import { Views } from '../dist/store/index.js';

/** A value as source code that no page text can break out of. Vite would also replace `%NAME%` in a page. */
const literal = (value) =>
  `JSON.parse(new TextDecoder().decode(Uint8Array.from(atob("${Buffer.from(JSON.stringify(value)).toString('base64')}"), (char) => char.charCodeAt(0))))`;

/** What every notebook can use. The libraries are local, so nothing is fetched. */
async function preamble(views) {
  const validation = views.study.readJson(VALIDATION_FILE) ?? null;
  return `import {Inputs, Plot, table} from "./library.js";
    const stats = ${literal(await statistics(views))};
    const validation = ${literal(validation)};`;
}

/** A SQL cell holds SQL or the name of a question. It becomes its SQL, then its rows. */
async function answered(views, cell) {
  if (cell.mode !== 'sql' || cell.database !== 'study') return [cell];
  const sql = resolveSql(cell.value.trim());
  const name = cell.output ?? `rows${cell.id}`;
  return [
    { mode: 'md', value: `<details><summary>SQL</summary>\n\n~~~sql\n${sql.trim()}\n~~~\n\n</details>` },
    { mode: 'js', value: `const ${name} = ${literal(await views.rows(sql))};\ndisplay(table(${name}));` },
  ];
}

/** The study is read again whenever a notebook loads. */
export async function serveNotebooks(study, { labels, mode, port } = {}) {
  const transformNotebook = (notebook) =>
    Views.with(study, { labels, mode }, async (views) => {
      const cells = [{ mode: 'js', value: await preamble(views) }];
      for (const cell of notebook.cells) cells.push(...(await answered(views, cell)));
      return { ...notebook, cells: cells.map((cell, at) => ({ ...cell, id: at + 1 })) };
    });
  const server = await createServer({
    ...config(),
    configFile: false,
    root: import.meta.dirname,
    logLevel: 'error',
    plugins: [observable({ transformNotebook })],
    optimizeDeps: { noDiscovery: true, include: ['@observablehq/plot', '@observablehq/inputs'] },
    server: { host: '127.0.0.1', port },
  });
  return server.listen();
}
