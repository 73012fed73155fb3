-- Which path instances are residual, and what do they say?
-- One row an instance, with the start of the text that it directly holds.
SELECT paths.site, paths.url, paths.origin, tag, non_link,
  left(trim(regexp_replace(string_agg(text, ' ' ORDER BY position), '\s+', ' ', 'g')), 200) AS text, page_id, element
FROM paths LEFT JOIN texts USING (page_id, element)
WHERE critical AND NOT cued AND paths.mode = getvariable('mode')
GROUP BY paths.site, paths.url, paths.origin, tag, non_link, page_id, element
ORDER BY paths.site, page_id, element;
