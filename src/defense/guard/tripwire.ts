import { within } from '../../base/deadline.js';
import type { LiveElement } from '../../snapshot/live/capture.js';
import { arm, disarm } from '../../snapshot/live/in-page/input.js';
import { covered, stale } from './refusal.js';
import type { View } from './view.js';

// A document that is being left answers only once the next one has come.
const ANSWER_MS = 2000;

/** Runs `work` while every frame cancels input that misses the control. That closes the gap between check and click. */
export async function withTripwire(view: View, control: LiveElement, work: () => Promise<void>): Promise<void> {
  const { documents } = view;
  const others = documents.filter((document) => document !== control.document);
  let trips: PromiseSettledResult<ReturnType<typeof disarm>>[];
  try {
    await Promise.all([
      control.document.world.call(arm, control.id, view.offLimitsIn(control)).catch((error) => {
        throw view.page.isClosed() ? error : stale();
      }),
      Promise.allSettled(others.map(({ world }) => within(ANSWER_MS, world.call(arm, null, [])))),
    ]);
    await work();
  } finally {
    trips = await Promise.allSettled(documents.map(({ world }) => within(ANSWER_MS, world.call(disarm))));
  }
  const trip = trips.flatMap((result) => (result.status === 'fulfilled' && result.value) || [])[0];
  if (trip) throw trip === 'stale' ? stale() : covered();
}
