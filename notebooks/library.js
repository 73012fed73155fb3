import '@observablehq/inputs/dist/index.css';
import * as Inputs from '@observablehq/inputs';

export * as Plot from '@observablehq/plot';
export { Inputs };

/** Rows as a table that sorts. Cells are text, never markup. */
export function table(rows) {
  const shares = Object.keys(rows[0] ?? {}).filter((name) => /(share|low|high)$/.test(name));
  const percent = (share) => share.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 3 });
  return Inputs.table(rows, {
    select: false,
    layout: 'auto',
    format: Object.fromEntries(shares.map((name) => [name, percent])),
  });
}
