// Finds a page that kills its worker. A death takes all the jobs in hand along, so it blames none of them: a job that
// has been through several is done alone, and only a page that was then the one in hand is charged.

import type { Job } from 'bullmq';
import { within } from '../../base/deadline.js';
import { ignore } from '../../base/errors.js';
import type { Recorder } from '../../store/recorder.js';
import { LoadError } from '../failure.js';
import type { PageWatch } from '../visitor.js';
import { PARTING_MS, unlessAborted } from './connection.js';
import type { CrawlJob } from './jobs.js';

const DEATHS_TO_SUSPECT = 2;
const MOST_DEATHS_ALONE = 3;

export const isSuspect = ({ stalledCounter }: Job): boolean => stalledCounter >= DEATHS_TO_SUSPECT;

/** A dead worker says nothing, so each page is charged beforehand and cleared if the worker lives. */
export function watchForDeaths(job: Job<CrawlJob>, recorder: Recorder, signal: AbortSignal): PageWatch {
  // Redis may have lost the job, which then comes again.
  const note = (url: string, deaths: number | undefined) =>
    job.updateData({ ...job.data, deaths: { ...job.data.deaths, [url]: deaths } }).catch(ignore);
  return async (url, take) => {
    const deaths = job.data.deaths?.[url];
    if (deaths === MOST_DEATHS_ALONE) {
      return take(new LoadError('crashed', `A worker died ${deaths} times with this page alone in hand.`));
    }
    try {
      await unlessAborted(signal, note(url, (deaths ?? 0) + 1));
      const taken = await take();
      await recorder.flush();
      return taken;
    } finally {
      await within(PARTING_MS, note(url, deaths)).catch(ignore);
    }
  };
}
