-- name: head_read
-- A lease dies with its leader's connection, so a killed leader is replaced without waiting for the expiry.
SELECT schema_version, sequence, pruned_through, clock_timestamp(),
       term, leader_process, leader_host, leader_node, leader_rank,
       CASE WHEN leader_pid = pg_backend_pid() THEN lease_expires_at
            WHEN EXISTS (SELECT FROM pg_stat_get_activity(leader_pid)) THEN lease_expires_at
            ELSE 'epoch' END,
       EXISTS (SELECT FROM relayed WHERE answer IS NULL)
FROM head;

-- name: head_lock
SELECT FROM head FOR NO KEY UPDATE;

-- name: head_advance
UPDATE head SET sequence = $1;

-- name: head_set_lease
UPDATE head SET term = $1, leader_process = $2, leader_host = $3, leader_node = $4, leader_rank = $5,
                lease_expires_at = $6, leader_version = $7, leader_pid = pg_backend_pid();

-- name: journal_add
INSERT INTO journal (sequence, table_name, ids) VALUES ($1, $2, $3);

-- name: journal_tables
SELECT DISTINCT table_name FROM journal WHERE sequence > $1;

-- name: journal_prune
-- Takes the head's lock for its own moment, like any other writer.
WITH old AS (
    SELECT max(sequence) AS through FROM (SELECT sequence, at FROM journal ORDER BY sequence LIMIT 50000) j WHERE at < $1
), moved AS (
    UPDATE head SET pruned_through = through FROM old WHERE through IS NOT NULL
)
DELETE FROM journal WHERE sequence <= (SELECT through FROM old);
