import { expect, test, vi } from 'vitest';
import { percent } from '../../src/base/format.js';
import { Progress } from '../../src/cli/progress.js';

test.each([
  [0, '0.0%'],
  [0.000004, '0.00040%'],
  [0.9994, '99.9%'],
  [0.9996, '99.96%'],
  [0.999999, '99.9999%'],
  [-0.9996, '-99.96%'],
  [0.7 + 0.2 + 0.1, '100.0%'],
  [1, '100.0%'],
])('a share of %d reads %s', (share, text) => expect(percent(share)).toBe(text));

test.each([
  [{ done: 1 }, '1 page,'],
  [{ done: 1, total: 1 }, '1 of 1 page,'],
  [{ done: 1, total: 2 }, '1 of 2 pages,'],
])('progress of %o reads "%s"', (state, text) => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const progress = new Progress();
  progress.update(state);
  progress.finish();
  const [line] = write.mock.lastCall;
  write.mockRestore();
  expect(line).toContain(text);
});
