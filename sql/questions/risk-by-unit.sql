-- What share of paths, of pages and of sites carries each kind of risk?
-- A page or site counts once if it holds any such path instance. Shares are of all counted units of the kind.
WITH totals AS (
  SELECT unit, sum(COLUMNS(* EXCLUDE (site, unit)))
  FROM unit_counts
  GROUP BY unit
)
SELECT *, share_of(COLUMNS('^(untrusted|critical|residual|residual_non_link)$'), units) AS '\1_share'
FROM totals
ORDER BY list_position(['path', 'page', 'site'], unit);
