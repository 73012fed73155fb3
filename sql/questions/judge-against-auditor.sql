-- Where does the blind judge disagree with the auditor, who reads the whole page?
-- Shares are of the text nodes that the auditor gave each origin, on counted pages. Neither side is the truth.
SELECT origin AS auditor, blind_origin AS judge, count(*) AS nodes, nodes / sum(nodes) OVER (PARTITION BY auditor) AS share
FROM texts SEMI JOIN counted_pages USING (page_id)
GROUP BY auditor, judge
ORDER BY auditor, judge;
