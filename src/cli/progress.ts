import { count, counted } from '../base/format.js';

interface ProgressState {
  done: number;
  /** Absent while it is unknown. */
  total?: number;
  outcomes?: Record<string, number>;
}

const EVERY_MS = process.stderr.isTTY ? 200 : 5000;

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Rate, outcomes and time left on standard error: one changing line on a terminal, a line every 5 s elsewhere. */
export class Progress {
  private readonly began = performance.now();
  private shownAt = this.began;
  private state: ProgressState | undefined;

  constructor(
    private readonly unit = 'page',
    private readonly units?: string,
  ) {}

  readonly update = (state: ProgressState): void => {
    this.state = state;
    if (performance.now() - this.shownAt >= EVERY_MS) this.show(state, false);
  };

  finish(): void {
    if (this.state) this.show(this.state, true);
  }

  private show({ done, total, outcomes = {} }: ProgressState, last: boolean): void {
    this.shownAt = performance.now();
    const seconds = (this.shownAt - this.began) / 1000;
    const left = total !== undefined && done > 0 ? `${duration(((total - done) * seconds) / done)} left` : '';
    const line = [
      `${total === undefined ? '' : `${count(done)} of `}${counted(total ?? done, this.unit, this.units)}`,
      `${(done / seconds).toFixed(1)} a second`,
      last ? `in ${duration(seconds)}` : left,
      ...Object.entries(outcomes).map(([outcome, pages]) => `${count(pages)} ${outcome}`),
    ]
      .filter(Boolean)
      .join(', ');
    const { isTTY, columns } = process.stderr;
    process.stderr.write(isTTY ? `\r\x1b[K${last ? `${line}\n` : line.slice(0, columns - 1)}` : `${line}\n`);
  }
}
