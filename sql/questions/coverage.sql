-- What became of each page?
-- Shares are of all seeds and imported pages. Only the `counted` ones enter the statistics.
SELECT
  CASE
    WHEN mode <> getvariable('mode') THEN 'other_mode'
    WHEN outcome <> 'ok' THEN outcome
    WHEN duplicate_of IS NOT NULL THEN 'duplicate'
    WHEN NOT labelled THEN 'unlabelled'
    ELSE 'counted'
  END AS fate,
  count(*) AS pages,
  count(*) / sum(count(*)) OVER () AS share
FROM pages
GROUP BY fate
ORDER BY pages DESC, fate;
