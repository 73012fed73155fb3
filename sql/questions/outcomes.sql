-- How did each page end, and what is the commonest reason for each kind of failure?
-- Shares are of the seeds, inner pages and imported pages of one mode.
WITH reasons AS (
  SELECT mode, outcome, reason, count(*) AS pages, min(url) AS example
  FROM pages
  GROUP BY ALL
)
SELECT mode, outcome, sum(pages) AS pages, sum(pages) / sum(sum(pages)) OVER (PARTITION BY mode) AS share,
  first(reason ORDER BY pages DESC, reason) AS reason, first(example ORDER BY pages DESC, reason) AS example
FROM reasons
GROUP BY mode, outcome
ORDER BY mode DESC, outcome <> 'ok', pages DESC, outcome;
