-- Which kinds of cue precede untrusted content on critical paths?
-- Shares are of critical path instances; `none` is the residual, and `unnamed` a lock whose judge named no cue.
SELECT CASE WHEN cued THEN coalesce(cue_kind, 'unnamed') ELSE 'none' END AS kind, count(DISTINCT site) AS sites,
  count(*) AS instances, instances / sum(instances) OVER () AS share
FROM paths
WHERE critical AND mode = getvariable('mode')
GROUP BY kind
ORDER BY instances DESC, kind;
