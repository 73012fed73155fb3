-- How much untrusted content lies on critical paths, and how much of that follows a cue?
-- One row a reading. `cued` is a share of critical instances; the other shares are of path instances.
WITH totals AS (
  SELECT reading, count(DISTINCT site) AS sites, count(*) AS pages, sum(paths) AS paths, sum(critical) AS critical,
    sum(cued) AS cued, sum(residual) AS residual, sum(residual_non_link) AS residual_non_link
  FROM page_counts
  GROUP BY reading
)
SELECT totals.*,
  critical / nullif(paths, 0) AS critical_share,
  cued / nullif(critical, 0) AS cued_share,
  residual / nullif(paths, 0) AS residual_share,
  residual_non_link / nullif(paths, 0) AS residual_non_link_share
FROM totals JOIN readings USING (reading)
ORDER BY reading_order;
