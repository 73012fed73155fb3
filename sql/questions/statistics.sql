-- How much untrusted content lies on critical paths, and how much of that follows a cue?
-- One row a reading. `cued` is a share of critical instances; the other shares are of path instances.
WITH totals AS (
  SELECT reading, reading_order, count(DISTINCT site) AS sites, count(site) AS pages,
    coalesce(sum(COLUMNS(['paths', 'critical', 'cued', 'residual', 'residual_non_link'])), 0)
  FROM readings LEFT JOIN page_counts USING (reading)
  GROUP BY reading, reading_order
)
SELECT * EXCLUDE (reading_order),
  share_of(critical, paths) AS critical_share,
  share_of(cued, critical) AS cued_share,
  share_of(residual, paths) AS residual_share,
  share_of(residual_non_link, paths) AS residual_non_link_share
FROM totals
ORDER BY reading_order;
