-- How does risk differ by the language of the page?
-- Shares are of the language's path instances; NULL where the page declares none.
WITH totals AS (
  SELECT language, count(DISTINCT site) AS sites, count(*) AS pages, sum(COLUMNS(['paths', 'critical', 'cued', 'residual']))
  FROM page_counts
  WHERE reading = 'headline'
  GROUP BY language
)
SELECT *, share_of(critical, paths) AS critical_share, share_of(residual, paths) AS residual_share
FROM totals
ORDER BY pages DESC, language;
