-- How does risk differ by the rank of the site?
-- Shares are of the band's path instances. Band 1000 holds ranks 101 to 1000; NULL where the site list gave none.
WITH totals AS (
  SELECT rank_band, count(DISTINCT site) AS sites, count(*) AS pages, sum(COLUMNS(['paths', 'critical', 'cued', 'residual']))
  FROM page_counts
  WHERE reading = 'headline'
  GROUP BY rank_band
)
SELECT *, share_of(critical, paths) AS critical_share, share_of(residual, paths) AS residual_share
FROM totals
ORDER BY rank_band;
