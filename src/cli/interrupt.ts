import { say } from './command.js';

export const INTERRUPTED = 130;

/** Ctrl-C or SIGTERM aborts the returned signal, so that work can save itself. A second one exits at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  function interrupt(): void {
    if (controller.signal.aborted) process.exit(INTERRUPTED);
    process.exitCode = INTERRUPTED;
    say('\nSaving progress. Run the same command again to resume.');
    controller.abort();
  }
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  // Past a file size limit, the write should fail with its message. Crawlee's exit hook would kill the process.
  process.on('SIGXFSZ', () => undefined);
  return controller.signal;
}

/** For work that has nothing to save. Left to itself, Playwright would close the browser under that work first. */
export function exitOnInterrupt(): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(INTERRUPTED));
}
