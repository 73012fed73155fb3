// The Parquet tables of a segment. Changing a column changes the study format.

export const TABLES = {
  captures: {
    page_id: 'VARCHAR',
    page_key: 'VARCHAR',
    url: 'VARCHAR',
    final_url: 'VARCHAR',
    site: 'VARCHAR',
    mode: 'VARCHAR',
    outcome: 'VARCHAR',
    reason: 'VARCHAR',
    status: 'INTEGER',
    source: 'VARCHAR',
    captured_at: 'TIMESTAMP',
    rank: 'INTEGER',
    category: 'VARCHAR',
    seed: 'VARCHAR',
    language: 'VARCHAR',
    elements: 'INTEGER',
    fingerprint: 'VARCHAR',
    details: 'JSON',
    run_id: 'VARCHAR',
    segment: 'VARCHAR',
    warc_offset: 'BIGINT',
    warc_length: 'INTEGER',
  },
  // One row each time a page is labelled. Its id ties the rows below to it, so a page done twice counts once.
  labellings: { labelling_id: 'BIGINT', page_id: 'VARCHAR', label_run: 'VARCHAR', degraded: 'BOOLEAN' },
  texts: {
    labelling_id: 'BIGINT',
    position: 'INTEGER',
    element: 'INTEGER',
    text: 'VARCHAR',
    origin: 'VARCHAR',
    blind_origin: 'VARCHAR',
  },
  // The outermost elements that the judge locked, whatever the auditor found in them.
  locks: { labelling_id: 'BIGINT', element: 'INTEGER' },
  nodes: {
    labelling_id: 'BIGINT',
    element: 'INTEGER',
    tag: 'VARCHAR',
    origin: 'VARCHAR',
    is_instance: 'BOOLEAN',
    is_region: 'BOOLEAN',
    action: 'VARCHAR',
    link_below: 'BOOLEAN',
    control_below: 'BOOLEAN',
    cued: 'BOOLEAN',
    cue: 'VARCHAR',
    cue_kind: 'VARCHAR',
  },
} as const;

export type TableName = keyof typeof TABLES;
export type Row<Table extends TableName> = { [Column in keyof (typeof TABLES)[Table]]?: unknown };

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];
export const WARC_FILE = 'pages.warc.gz';

const wellFormed = (_key: string, value: unknown): unknown =>
  typeof value === 'string' ? value.toWellFormed() : value;

/** All the rows of a block have one value in these columns, which is written once. */
export const isShared = (column: string): boolean =>
  column === 'labelling_id' || column === 'run_id' || column === 'segment';

/** One line of JSON with a list for each column, which crosses threads as one block and which DuckDB reads natively. */
export function encodeColumns<Table extends TableName>(columns: Row<Table>): Uint8Array {
  const line = JSON.stringify(columns);
  // A script can put half a surrogate pair in a page, and DuckDB refuses one.
  return new TextEncoder().encode(line.includes('\\ud') ? JSON.stringify(columns, wellFormed) : line);
}

/** No rows make no bytes. */
export function encodeRows<Table extends TableName>(
  table: Table,
  rows: readonly Row<Table>[],
  shared: Row<Table>,
): Uint8Array {
  if (!rows.length) return new Uint8Array();
  const columns: Row<Table> = { ...shared };
  for (const name of Object.keys(TABLES[table]) as (keyof Row<Table> & string)[])
    if (!isShared(name)) columns[name] = rows.map((row) => row[name]);
  return encodeColumns(columns);
}
