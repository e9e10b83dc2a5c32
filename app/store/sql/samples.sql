-- name: samples_since
(SELECT $2::timestamptz, in_progress, queued, pending, cap, wait_s
 FROM samples WHERE coalesce(site_id, 0) = $1 AND at < $2 ORDER BY at DESC LIMIT 1)
UNION ALL
-- Each step gives its peaks and then its last sample, or a peak would seem to last until the next change.
(WITH steps AS (
    SELECT min(at) AS at, max(in_progress) AS in_progress, max(queued) AS queued, max(pending) AS pending,
           max(cap) AS cap, max(wait_s) AS wait_s, max(id) AS last_id, count(*) AS merged
    FROM samples WHERE coalesce(site_id, 0) = $1 AND at >= $2
    GROUP BY floor(date_part('epoch', at) * 1000 / $3)
 )
 SELECT at, in_progress, queued, pending, cap, wait_s FROM steps
 UNION ALL
 SELECT at, in_progress, queued, pending, cap, wait_s FROM samples WHERE id IN (SELECT last_id FROM steps WHERE merged > 1))
ORDER BY 1;

-- name: samples_prune
DELETE FROM samples WHERE id IN (
    SELECT id FROM (SELECT id, at FROM samples WHERE NOT open ORDER BY id LIMIT 10000) oldest
    WHERE at < $1 AND id < (SELECT max(id) FROM samples));
