-- How does risk differ by the category of the site?
-- Shares are of the category's path instances; NULL where the site list gave none.
WITH totals AS (
  SELECT category, count(DISTINCT site) AS sites, count(*) AS pages, sum(COLUMNS(['paths', 'critical', 'cued', 'residual']))
  FROM page_counts
  WHERE reading = 'headline'
  GROUP BY category
)
SELECT *, share_of(critical, paths) AS critical_share, share_of(residual, paths) AS residual_share
FROM totals
ORDER BY pages DESC, category;
