// Crawlee's PlaywrightCrawler with its default settings. It keeps each page and counts the likely third-party elements.
// Usage: node crawlee-playwright.mjs SEEDS PROXY STORAGE BROWSER. Its last line is the number of pages done.

import { readFileSync } from 'node:fs';
import { PlaywrightCrawler, ProxyConfiguration } from '@crawlee/playwright';
import { chromium } from 'playwright-core';

const [seeds, proxy, storage, executablePath] = process.argv.slice(2);
process.env.CRAWLEE_STORAGE_DIR = storage;

const loopbackOnly = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];
const crawler = new PlaywrightCrawler({
  proxyConfiguration: new ProxyConfiguration({ proxyUrls: [proxy] }),
  launchContext: { launcher: chromium, launchOptions: { executablePath, args: loopbackOnly } },
  async requestHandler({ page, request, pushData, getKeyValueStore }) {
    await (await getKeyValueStore()).setValue(request.id, await page.content(), { contentType: 'text/html' });
    await pushData({ url: request.url, thirdParty: await page.locator('.comment, .review, .ad-slot').count() });
  },
});
console.log((await crawler.run(readFileSync(seeds, 'utf8').split('\n'))).requestsFinished);
