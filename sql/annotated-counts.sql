-- The funnel, in each reading, of the untrusted elements in $nodes (JSON) that annotators found.
WITH nodes AS (
  SELECT unnest(from_json($nodes, '[{"is_instance": "BOOLEAN", "is_region": "BOOLEAN", "action": "VARCHAR",
    "link_below": "BOOLEAN", "control_below": "BOOLEAN", "cued": "BOOLEAN"}]'), recursive := true)
)
SELECT reading, unnest(funnel_read_as(reading, is_instance, is_region, action, link_below, control_below, cued))
FROM nodes CROSS JOIN readings
GROUP BY reading;
