import { UserError } from '../../base/errors.js';
import { crawl } from '../../crawler/index.js';
import { type Study, Views } from '../../store/index.js';
import { serveDemo } from './server.js';

/** Crawls and labels the sample sites, as `prismata run` would real ones. */
export async function crawlDemo(study: Study, signal?: AbortSignal): Promise<void> {
  const otherPages = "SELECT 1 FROM pages WHERE site NOT LIKE '%.example' LIMIT 1";
  if (study.segments().length && (await Views.with(study, {}, (views) => views.rows(otherPages))).length) {
    throw new UserError(
      `${study.dir} holds other sites, and samples would skew its figures. Give a new --study folder.`,
    );
  }
  const server = await serveDemo();
  const seeds = server.sites.urls.map((url) => ({ url }));
  await crawl(study, seeds, { command: 'demo', proxy: server.proxy, delayMs: 0, signal }).finally(server.close);
}
