-- Which cues do the most sites rely on?
-- Counts are of cued critical path instances.
SELECT cue_kind, cue, count(DISTINCT site) AS sites, count(*) AS instances
FROM paths
WHERE critical AND cued AND mode = getvariable('mode')
GROUP BY cue_kind, cue
ORDER BY sites DESC, instances DESC, cue_kind, cue
LIMIT 100;
