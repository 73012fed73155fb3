export { AddressGuard, type Resolver } from './address-guard.js';
export { type CrawlOptions, type CrawlProgress, type CrawlResult, crawl } from './crawl.js';
export { LoadError } from './failure.js';
export type { HostGate } from './host-gate.js';
export { type CommonCrawlOptions, importCommonCrawl } from './import/common-crawl.js';
export { type ImportOptions, type ImportResult, importFiles } from './import/import-files.js';
export type { Loaded, Loader, LoaderFactory } from './loader.js';
export { type CrawlSettings, type RenderSettings, userAgent } from './settings.js';
export { Visitor, type VisitorOptions } from './visitor.js';
