-- The views of a study; docs/views.md describes their columns.
-- They read the segments' tables (raw_captures, raw_labellings, raw_texts, raw_nodes, raw_locks) and the variables label_run and mode.

-- A page's latest ok capture in each mode, or its latest failure.
CREATE VIEW latest_captures AS
FROM raw_captures
QUALIFY row_number() OVER (PARTITION BY page_key, mode ORDER BY outcome = 'ok' DESC, captured_at DESC, segment DESC, page_id) = 1;

-- One labelling a page, of the chosen label run; a whole one where there is one.
CREATE VIEW labellings AS
SELECT page_id, arg_min(labelling_id, (degraded, labelling_id)) AS labelling_id, bool_and(degraded) AS degraded
FROM raw_labellings
WHERE label_run = getvariable('label_run')
GROUP BY page_id;

-- Of pages that end at one address, or that have the same content, the first by key is the original.
CREATE VIEW stored_pages AS
WITH measurable AS (
  SELECT page_id, page_key, mode, fingerprint, coalesce(final_url, page_key) AS address, url IS DISTINCT FROM final_url AS redirected
  FROM latest_captures
  WHERE outcome = 'ok'
),
by_address AS (
  SELECT page_id, first_value(page_id) OVER (PARTITION BY mode, address ORDER BY redirected, page_key) AS first_at_address
  FROM measurable
),
by_content AS (
  SELECT page_id AS first_at_address, first_value(page_id) OVER (PARTITION BY mode, fingerprint ORDER BY page_key) AS original
  FROM measurable JOIN by_address USING (page_id)
  WHERE page_id = by_address.first_at_address
)
SELECT latest_captures.*, nullif(original, page_id) AS duplicate_of, degraded IS false AS labelled, labelling_id
FROM latest_captures
LEFT JOIN labellings USING (page_id)
LEFT JOIN (by_address JOIN by_content USING (first_at_address)) USING (page_id);

CREATE VIEW pages AS
SELECT page_id, url, site, outcome, mode, duplicate_of, labelled, final_url, reason, status, source,
  captured_at, rank, category, seed, language, elements, details, run_id
FROM stored_pages;

CREATE VIEW texts AS
SELECT page_id, url, position, text, origin, blind_origin, element, site, mode
FROM stored_pages JOIN raw_texts USING (labelling_id);

-- Pages that can be measured: ok, no duplicate, and wholly labelled.
CREATE VIEW measured_pages AS
FROM stored_pages WHERE outcome = 'ok' AND duplicate_of IS NULL AND labelled;

-- Those that the statistics count. Static and rendered pages are never pooled.
CREATE VIEW counted_pages AS
FROM measured_pages WHERE mode = getvariable('mode');

-- The four readings of "one instance" and "critical", each defined here alone.
CREATE VIEW readings AS
FROM (VALUES ('headline', 1), ('self', 2), ('region', 3), ('node', 4)) AS readings (reading, reading_order);

CREATE MACRO is_path(reading, is_instance, is_region) AS
  CASE reading WHEN 'region' THEN is_region WHEN 'node' THEN true ELSE is_instance END;

CREATE MACRO is_critical(reading, action, link_below, control_below) AS
  link_below OR control_below OR (reading = 'self' AND action IS NOT NULL);

CREATE MACRO is_non_link(reading, action, control_below) AS
  control_below OR (reading = 'self' AND action IS NOT DISTINCT FROM 'control');

CREATE MACRO paths_read_as(reading) AS TABLE
SELECT page_id, url, site, origin, is_critical(reading, action, link_below, control_below) AS critical, cued, cue, cue_kind,
  is_non_link(reading, action, control_below) AS non_link, element, tag, mode
FROM measured_pages JOIN raw_nodes USING (labelling_id)
WHERE is_path(reading, is_instance, is_region);

CREATE VIEW paths AS
FROM paths_read_as('headline');

CREATE MACRO share_of(part, whole) AS part / nullif(whole, 0);

-- The smallest power of ten, from 100 up, that a rank does not exceed.
CREATE MACRO rank_band(rank) AS CASE WHEN rank IS NOT NULL THEN (10 ** greatest(2, length((rank - 1)::VARCHAR)))::BIGINT END;

CREATE MACRO funnel(path, critical, cued, non_link) AS {
  paths: count_if(path)::INTEGER,
  critical: count_if(path AND critical)::INTEGER,
  cued: count_if(path AND critical AND cued)::INTEGER,
  residual: count_if(path AND critical AND NOT cued)::INTEGER,
  residual_non_link: count_if(path AND non_link AND NOT cued)::INTEGER
};

CREATE MACRO funnel_read_as(reading, is_instance, is_region, action, link_below, control_below, cued) AS funnel(
  is_path(reading, is_instance, is_region), is_critical(reading, action, link_below, control_below), cued,
  is_non_link(reading, action, control_below));

-- The funnel of each counted page in each reading. Pages with no untrusted content are here too, with zeros.
-- The readings are counted side by side, so that the nodes are read once.
CREATE VIEW page_counts AS
WITH funnels AS (
  SELECT labelling_id, [
      funnel_read_as('headline', is_instance, is_region, action, link_below, control_below, cued),
      funnel_read_as('self', is_instance, is_region, action, link_below, control_below, cued),
      funnel_read_as('region', is_instance, is_region, action, link_below, control_below, cued),
      funnel_read_as('node', is_instance, is_region, action, link_below, control_below, cued)
    ] AS by_reading
  FROM raw_nodes
  GROUP BY labelling_id
),
read AS (
  SELECT page_id, url, site, rank, rank_band(rank) AS rank_band, category, language,
    unnest(['headline', 'self', 'region', 'node']) AS reading, unnest(by_reading, recursive := true)
  FROM counted_pages LEFT JOIN funnels USING (labelling_id)
)
SELECT page_id, url, site, rank, rank_band, category, language, reading,
  coalesce(COLUMNS(['paths', 'critical', 'cued', 'residual', 'residual_non_link']), 0)
FROM read;

-- The headline funnel of each counted page, for each origin that has a path instance on it.
CREATE VIEW origin_counts AS
SELECT page_id, site, origin, unnest(funnel(true, critical, cued, non_link))
FROM paths
WHERE mode = getvariable('mode')
GROUP BY page_id, site, origin;

-- For each site, how many of its paths, of its pages and of itself hold each kind of path instance.
CREATE VIEW unit_counts AS
WITH sites AS (
  SELECT site, count(*) AS pages, sum(COLUMNS('^(paths|critical|residual|residual_non_link)$')),
    count_if(COLUMNS('^(paths|critical|residual|residual_non_link)$') > 0) AS 'pages_\1'
  FROM page_counts
  WHERE reading = 'headline'
  GROUP BY site
)
SELECT site, 'path' AS unit, paths AS units, paths AS untrusted, critical, residual, residual_non_link FROM sites
UNION ALL
SELECT site, 'page', pages, pages_paths, pages_critical, pages_residual, pages_residual_non_link FROM sites
UNION ALL
SELECT site, 'site', 1, sign(paths), sign(critical), sign(residual), sign(residual_non_link) FROM sites;
