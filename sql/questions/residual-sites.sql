-- Which sites hold the residual risk?
-- Shares are of all residual path instances.
WITH sites AS (
  SELECT site, count(*) AS pages, sum(COLUMNS(['paths', 'critical', 'residual', 'residual_non_link']))
  FROM page_counts
  WHERE reading = 'headline'
  GROUP BY site
)
SELECT *, residual / sum(residual) OVER () AS share
FROM sites
WHERE residual > 0
ORDER BY residual DESC, site;
