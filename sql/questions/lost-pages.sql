-- Which seeds and imported pages could not be measured, and why?
-- One row a page whose outcome is not `ok`.
SELECT outcome, site, url, mode, status, reason
FROM pages
WHERE outcome <> 'ok'
ORDER BY outcome, site, url, mode;
