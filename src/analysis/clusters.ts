// The units of the bootstrap. Counts and shares come from the question files; only their intervals come from here.

import type { Views } from '../store/views.js';

/** Groups of independent sites are independent too, so past this many, sites are pooled and the cost stays flat. */
export const MOST_CLUSTERS = 2000;

/** Sums `columns` of `source` over each site, apart for each value of the column `by`, and looks them up by value. */
export async function siteClusters<Column extends string>(
  views: Views,
  source: string,
  by: string,
  columns: readonly Column[],
  sites: number,
): Promise<(value: unknown) => Record<Column, number>[]> {
  const cluster = sites > MOST_CLUSTERS ? `md5_number_lower(site) % ${MOST_CLUSTERS}` : 'site';
  const rows = await views.rows<Record<Column, number> & { subset: unknown }>(`
    SELECT ${by} AS subset, ${columns.map((name) => `sum(${name}) AS ${name}`)}
    FROM ${source} GROUP BY subset, ${cluster} ORDER BY ${cluster}`);
  return (value) => rows.filter(({ subset }) => subset === value);
}

const kept = new WeakMap<Views, Set<string>>();

/** Computes views once, for work that asks several questions of them. */
export async function keepViews(views: Views, ...names: string[]): Promise<void> {
  const done = kept.get(views) ?? new Set();
  kept.set(views, done);
  for (const name of names.filter((name) => !done.has(name))) {
    await views.db.run(
      `CREATE TABLE kept_${name} AS FROM ${name}; CREATE OR REPLACE VIEW ${name} AS FROM kept_${name}`,
    );
    done.add(name);
  }
}
