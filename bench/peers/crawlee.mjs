// Crawlee's CheerioCrawler with its default settings. It keeps each page and counts the likely third-party elements.
// Usage: node crawlee.mjs SEEDS PROXY STORAGE. Its last line is the number of pages done.

import { readFileSync } from 'node:fs';
import { CheerioCrawler, ProxyConfiguration } from '@crawlee/cheerio';

const [seeds, proxy, storage] = process.argv.slice(2);
process.env.CRAWLEE_STORAGE_DIR = storage;

const crawler = new CheerioCrawler({
  proxyConfiguration: new ProxyConfiguration({ proxyUrls: [proxy] }),
  async requestHandler({ $, body, request, pushData, getKeyValueStore }) {
    await (await getKeyValueStore()).setValue(request.id, body, { contentType: 'text/html' });
    await pushData({ url: request.url, thirdParty: $('.comment, .review, .ad-slot').length });
  },
});
console.log((await crawler.run(readFileSync(seeds, 'utf8').split('\n'))).requestsFinished);
