-- The units of the bootstrap: one row a reading and site. Past 2,000 sites they are dealt into 2,000 groups by a hash
-- of their names. Groups of independent sites are independent too, so the intervals hold and their cost stays flat.
WITH sites AS (
  SELECT site, reading, count(*) AS pages, sum(COLUMNS(['paths', 'critical', 'cued', 'residual', 'residual_non_link']))
  FROM page_counts
  GROUP BY site, reading
),
dealt AS (
  SELECT *, (row_number() OVER (PARTITION BY reading ORDER BY md5_number(site)) - 1) % 2000 AS site_group
  FROM sites
)
SELECT reading, site_group, count(*) AS sites, sum(COLUMNS(['pages', 'paths', 'critical', 'cued', 'residual', 'residual_non_link']))
FROM dealt
GROUP BY reading, site_group
ORDER BY reading, site_group;
