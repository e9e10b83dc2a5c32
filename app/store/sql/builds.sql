-- name: builds_by_id
SELECT {builds} FROM builds WHERE id = ANY ($1::bigint[]) ORDER BY id;

-- name: builds_superseded
SELECT id FROM builds b
WHERE id = ANY ($1::bigint[]) AND EXISTS (
    SELECT FROM builds later
    WHERE later.site_id = b.site_id AND later.id > b.id AND later.finished_at IS NOT NULL
      AND later.branch = b.branch AND later.state = 'success' AND later.commit_order >= b.commit_order);

-- name: builds_finished
SELECT {builds} FROM builds
WHERE finished_at IS NOT NULL
  AND ($1::bigint IS NULL OR site_id = $1)
  AND ($2::text IS NULL OR state = $2)
  AND ($3::jsonb IS NULL OR $3 ? source)
  AND ($4 = '' OR id = substring($4 FROM '^#(\d{1,18})$')::bigint OR ($4 !~ '^#\d+$' AND id > coalesce((SELECT id FROM builds ORDER BY id DESC OFFSET 200000 LIMIT 1), 0)
                   AND (strpos(lower(branch COLLATE "C"), $4) > 0 OR starts_with(commit, $4)
                OR (state = 'error' AND strpos(lower(
                    CASE WHEN $12::boolean AND (SELECT has_table_privilege('log_pieces', 'SELECT')) THEN message
                         ELSE split_part(message, ' Its log says: ', 1) END COLLATE "C"), $4) > 0)
                OR '#' || id IN ($4, '#' || $4)
                        OR site_id IN (SELECT id FROM sites WHERE strpos(lower(name COLLATE "C"), $4) > 0))))
  AND ($5::bigint IS NULL OR id < $5)
  AND ($7::bigint[] IS NULL OR site_id = ANY ($7))
  AND ($11::bigint IS NULL OR (submitter_id = $11 AND submitter_id <> 0))
  AND (NOT $10::boolean OR started_at IS NOT NULL)
  AND ($8::timestamptz IS NULL OR (finished_at >= $8 AND ($10 OR requested_at >= $8)))
  AND ($9::timestamptz IS NULL OR (requested_at < $9 AND (NOT $10 OR finished_at < $9)))
  AND (NOT $13::boolean OR (id > coalesce((SELECT id FROM builds ORDER BY id DESC OFFSET 200000 LIMIT 1), 0) AND usual_ms > 0
       AND finished_at - started_at >= greatest(2 * usual_ms::bigint, usual_ms + 1000) * interval '1 ms'))
ORDER BY id DESC LIMIT $6;

-- name: builds_recent
-- Bounded, so that its cost does not depend on how busy the period was.
WITH recent AS (
    SELECT site_id, state, date_part('epoch', started_at - requested_at) * 1000 AS wait_ms,
        CASE WHEN source = 'push' AND action = 'deploy' AND state = 'success'
             THEN date_part('epoch', finished_at - requested_at) * 1000 END AS to_live_ms
    FROM builds WHERE finished_at >= $1 ORDER BY finished_at DESC LIMIT 20000
)
SELECT site_id, count(*), count(*) FILTER (WHERE state = 'error'),
       (percentile_disc(0.5) WITHIN GROUP (ORDER BY wait_ms))::bigint,
       (percentile_disc(0.95) WITHIN GROUP (ORDER BY wait_ms))::bigint,
       (percentile_disc(0.5) WITHIN GROUP (ORDER BY to_live_ms))::bigint,
       (percentile_disc(0.95) WITHIN GROUP (ORDER BY to_live_ms))::bigint
FROM recent GROUP BY ROLLUP (site_id);

-- name: requests_of_build
SELECT {requests} FROM requests WHERE build_id = $1 ORDER BY id DESC LIMIT 100;

-- name: builds_durations
SELECT site_id, (date_part('epoch', finished_at - started_at) * 1000)::bigint
FROM (SELECT * FROM builds WHERE finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT 20000) latest
WHERE started_at IS NOT NULL AND state IN ('success', 'error') ORDER BY finished_at;

-- name: builds_known_references
SELECT reference FROM builds
WHERE source = 'external' AND reference IN (SELECT jsonb_array_elements_text($1::jsonb));

-- name: requests_by_key
SELECT {requests} FROM requests
WHERE key <> '' AND key = ANY (ARRAY (SELECT jsonb_array_elements_text($1::jsonb)));

-- name: kept_answers_by_key
SELECT {kept_answers} FROM kept_answers WHERE key = ANY (ARRAY (SELECT jsonb_array_elements_text($1::jsonb)));

-- name: requests_served
SELECT s.name, b.branch, r.source, r.at,
    CASE WHEN b.action = 'deploy' THEN (date_part('epoch', b.finished_at - b.started_at) * 1000)::bigint END,
    coalesce(greatest(0, date_part('epoch', b.started_at - r.at) * 1000), 0)::bigint
FROM requests r JOIN builds b ON b.id = r.build_id JOIN sites s ON s.id = b.site_id
WHERE r.id > (SELECT max(id) - 1000000 FROM requests) AND r.at >= $1
ORDER BY r.id;
