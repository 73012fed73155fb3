-- The pages that annotation samples are drawn from, each in the stratum of its rarest kind of path.
-- Unlabelled pages are here too, so that a sample serves any label run.
SELECT page_id,
  CASE WHEN residual > 0 THEN 'residual' WHEN critical > 0 THEN 'critical' WHEN paths > 0 THEN 'paths' ELSE 'no_paths' END AS stratum
FROM pages LEFT JOIN (FROM page_counts WHERE reading = 'headline') USING (page_id)
WHERE outcome = 'ok' AND duplicate_of IS NULL AND mode = getvariable('mode')
ORDER BY page_id;
