-- name: logs_allowed
SELECT has_table_privilege('log_pieces', 'SELECT');

-- name: log_read
-- A log with nothing past the offset gives one row of nulls. The first piece is read even after a gap.
SELECT p.ends_at - p.length, encode(p.data, 'base64')
FROM logs l LEFT JOIN log_pieces p ON p.build_id = $1 AND p.attempt = $2 AND p.ends_at > $3
    AND p.ends_at - p.length < $4::bigint + (
        SELECT greatest($3, ends_at - length) FROM log_pieces WHERE build_id = $1 AND attempt = $2 AND ends_at > $3 ORDER BY ends_at LIMIT 1)
WHERE l.build_id = $1 AND l.attempt = $2 ORDER BY p.ends_at;

-- name: logs_open
-- Makes the logs if need be, and locks them in one order. A database that went back in time may have given a build's
-- id to another, which its tag shows.
INSERT INTO logs (build_id, attempt)
SELECT id, wanted.attempt FROM unnest($1::bigint[], $2::integer[], $3::bigint[]) wanted (id, attempt, tag)
WHERE wanted.tag = (SELECT tag FROM builds WHERE builds.id = wanted.id) ORDER BY 1, 2
ON CONFLICT (build_id, attempt) DO UPDATE SET length = logs.length
RETURNING build_id, attempt, (SELECT tag FROM builds WHERE id = build_id), length, received;

-- name: log_append
-- Adds nothing unless the log ends at $4. A row takes about 100 bytes beside its data.
WITH pieces AS (
    SELECT unnest($7::bigint[]) AS ends_at, unnest($8::integer[]) AS length, decode(unnest($9::text[]), 'base64') AS data
), grown AS (
    UPDATE logs SET length = $5, received = $6, stored = stored + (SELECT sum(octet_length(data) + 100) FROM pieces)
    WHERE build_id = $1 AND attempt = $2 AND length = $4 AND $3 = (SELECT tag FROM builds WHERE id = $1)
    RETURNING build_id, attempt
)
INSERT INTO log_pieces SELECT * FROM grown, pieces;

-- name: log_trim
WITH gone AS (
    DELETE FROM log_pieces WHERE build_id = $1 AND attempt = $2 AND ends_at > $3
        AND ends_at <= (SELECT length FROM logs WHERE build_id = $1 AND attempt = $2) - $4
    RETURNING octet_length(data) + 100 AS room
)
UPDATE logs SET stored = stored - (SELECT coalesce(sum(room), 0) FROM gone) WHERE build_id = $1 AND attempt = $2;

-- name: logs_prune
-- The oldest first, and never that of a build in progress.
WITH oldest AS (
    SELECT build_id, attempt, begun_at, sum(stored) OVER (ORDER BY begun_at, build_id, attempt) - stored AS freed_before
    FROM (SELECT * FROM logs WHERE build_id NOT IN (SELECT id FROM builds WHERE finished_at IS NULL AND started_at IS NOT NULL)
          ORDER BY begun_at LIMIT 50) first
), gone AS (
    DELETE FROM logs WHERE (build_id, attempt) IN (
        SELECT build_id, attempt FROM oldest
        WHERE begun_at < now() - $2::bigint * interval '1 ms' OR (SELECT sum(stored) FROM logs) - freed_before > $1::bigint)
    RETURNING 1
)
SELECT count(*) = 50 FROM gone;

-- name: builds_prune
-- A build that a branch or a rollout refers to stays. So does the newest row of each table, as the next id follows from it.
WITH gone AS (
    DELETE FROM builds WHERE id IN (
        SELECT id FROM builds b
        WHERE finished_at < now() - $1::integer * interval '1 day' AND id < (SELECT max(id) FROM builds)
            AND NOT EXISTS (SELECT FROM environments WHERE nullif(split_part(deployments, ' ', 1), '')::bigint = b.id)
            AND NOT EXISTS (SELECT FROM environments WHERE failed_build = b.id)
            AND NOT EXISTS (SELECT FROM rollout_targets WHERE build_id = b.id AND forgotten_at IS NULL)
        LIMIT 2000)
    RETURNING id
), requests_gone AS (
    DELETE FROM requests WHERE build_id IN (SELECT id FROM gone) AND id < (SELECT max(id) FROM requests)
), logs_gone AS (
    DELETE FROM logs WHERE build_id IN (SELECT id FROM gone)
), answers_gone AS (
    DELETE FROM kept_answers WHERE at < now() - $1::integer * interval '1 day' AND id < (SELECT max(id) FROM kept_answers)
)
SELECT count(*) = 2000 FROM gone;
