// Removes from dist/ what no source builds any more, which tsc leaves behind. The rest stays, since a crawl may run from it.

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

for (const name of existsSync('dist') ? readdirSync('dist', { recursive: true }) : []) {
  const source = join('src', name.replace(/\.(d\.ts|js)$/, '.ts'));
  if (!existsSync(source)) rmSync(join('dist', name), { recursive: true, force: true });
}
