-- The units of the corrected intervals: one row a reading and annotated site ($sites, as JSON). The other sites are
-- dealt into 2,000 groups, which are independent too, so that the cost stays flat.
SELECT reading,
  CASE WHEN site IN (SELECT unnest(from_json($sites, '["VARCHAR"]'))) THEN site ELSE ' ' || md5_number(site) % 2000 END AS cluster,
  sum(COLUMNS(['paths', 'critical', 'cued', 'residual', 'residual_non_link']))
FROM page_counts
GROUP BY ALL
ORDER BY reading, cluster;
