export { type CruxOptions, downloadCrux, downloadTranco, type TrancoOptions } from './published.js';
export { DEFAULT_SEEDS, readSeeds, type SeedList } from './read.js';
export { type Sample, type SampleOptions, type Stratum, sampleSeeds, sampleToCsv } from './sample.js';
export type { Seed } from './seed.js';
