-- name: relayed_take
-- A command whose asker has gone must not take effect when nobody expects it. A slice must.
WITH abandoned AS (
    DELETE FROM relayed WHERE answer IS NULL AND NOT slice AND NOT EXISTS (SELECT FROM pg_stat_get_activity(asker_pid))
    RETURNING id
)
SELECT id, actor, via, dry_run, slice, command FROM relayed
WHERE answer IS NULL AND id NOT IN (SELECT id FROM abandoned) AND id = ANY (ARRAY (
    (SELECT id FROM relayed WHERE answer IS NULL AND NOT slice ORDER BY id LIMIT 200)
    UNION ALL (SELECT id FROM relayed WHERE answer IS NULL AND slice ORDER BY id LIMIT 1)))
ORDER BY id FOR UPDATE;

-- name: relayed_answer
UPDATE relayed SET answer = $2, answered_in = pg_current_xact_id() WHERE id = $1 AND answer IS NULL;

-- name: relayed_post
INSERT INTO relayed (actor, via, dry_run, slice, command) VALUES ($1, $2, $3, $4, $5) RETURNING id;

-- name: relayed_collect
WITH collected AS (DELETE FROM relayed WHERE id = $1 AND answer IS NOT NULL)
SELECT answer FROM relayed WHERE id = $1;

-- name: relayed_prune
DELETE FROM relayed WHERE answer IS NOT NULL AND at < $1;

-- name: relay_standing
SELECT clock_timestamp(), lease_expires_at, leader_version = $1 AND EXISTS (SELECT FROM pg_stat_get_activity(leader_pid))
FROM head;

-- name: status_publish
WITH written AS (
    INSERT INTO status (at, text) VALUES ($1, $2) ON CONFLICT (only_row) DO UPDATE SET at = excluded.at, text = excluded.text
)
SELECT pg_notify('headgate', '');

-- name: status_since
SELECT text FROM status WHERE at >= $1 AND at <= clock_timestamp();
