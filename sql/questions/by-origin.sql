-- How does risk differ by who wrote the content?
-- Shares are of the origin's path instances; sites and pages are those that hold one.
WITH totals AS (
  SELECT origin, count(DISTINCT site) AS sites, count(*) AS pages, sum(COLUMNS(['paths', 'critical', 'cued', 'residual']))
  FROM origin_counts
  GROUP BY origin
)
SELECT *, share_of(critical, paths) AS critical_share, share_of(residual, paths) AS residual_share
FROM totals
ORDER BY paths DESC, origin;
