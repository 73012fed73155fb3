export { crawlOnQueue, type QueueCrawlOptions, type QueueCrawlResult } from './coordinator.js';
export { type WorkOptions, work } from './worker.js';
