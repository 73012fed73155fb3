export { DEFAULT_SEEDS, parseSeeds, readSeeds, type SeedList } from './read.js';
export type { Seed } from './seed.js';
