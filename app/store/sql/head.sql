-- name: head_read
-- $1 is the sequence of the reader's copy, and $2 and $3 are commits that it has seen. A commit's stamp is its time.
-- A lease dies with its leader's connection, so a killed leader is replaced without waiting for the expiry.
SELECT schema_version, sequence, pruned_through, clock_timestamp(),
       term, leader_process, leader_host, leader_node, leader_rank, lease_expires_at,
       leader_pid = pg_backend_pid() OR EXISTS (SELECT FROM pg_stat_get_activity(leader_pid)),
       EXISTS (SELECT FROM relayed WHERE answer IS NULL),
       EXISTS (SELECT FROM relayed WHERE answer IS NULL AND slice),
       server = $4 AND table_oid = head.tableoid::bigint,
       to_json(ARRAY (SELECT DISTINCT table_name FROM journal WHERE sequence > $1 ORDER BY 1)),
       to_json(ARRAY (
           SELECT coalesce((SELECT (date_part('epoch', at) * 1000000)::bigint FROM journal WHERE sequence = wanted LIMIT 1), 0)
           FROM unnest(ARRAY [head.sequence, $1, $2, $3]::bigint[]) wanted))
FROM head;

-- name: head_lock
SELECT FROM head FOR NO KEY UPDATE;

-- name: head_guard
-- Takes the lock for a decision that was made without it, and says whether that decision may be written. Every write
-- of the transaction asks. An error would serve too, but would put the whole transaction's text in the server's log.
SELECT set_config('headgate.may_write', (
    sequence = $1 AND schema_version = $2 AND table_oid = locked.oid::bigint
    AND term = $3 AND leader_pid = pg_backend_pid() AND clock_timestamp() < lease_expires_at
    AND clock_timestamp() BETWEEN $4::timestamptz AND $5::timestamptz)::text, true)
FROM (SELECT *, tableoid AS oid FROM head FOR NO KEY UPDATE) locked;

-- name: head_set_lease
UPDATE head SET term = $1, leader_process = $2, leader_host = $3, leader_node = $4, leader_rank = $5,
                lease_expires_at = $6, leader_version = $7, leader_pid = pg_backend_pid()
WHERE current_setting('headgate.may_write')::boolean;

-- name: head_advance
-- $2 has the tables that were written, and $3 an array of ids for each. It returns no row if the guard failed.
WITH noted AS (
    INSERT INTO journal (sequence, table_name, ids)
    SELECT $1, unnest($2::text[]), unnest($3::text[])::bigint[] WHERE current_setting('headgate.may_write')::boolean
)
UPDATE head SET sequence = $1 WHERE current_setting('headgate.may_write')::boolean
RETURNING (date_part('epoch', now()) * 1000000)::bigint, clock_timestamp(),
          EXISTS (SELECT FROM relayed WHERE answer IS NULL), pg_notify('headgate', '');

-- name: head_accept_move
UPDATE head SET server = server_identity(), table_oid = tableoid;

-- name: journal_prune
-- Takes the head's lock for its own moment, like any other writer.
WITH old AS (
    SELECT max(sequence) AS through FROM (SELECT sequence, at FROM journal ORDER BY sequence LIMIT 50000) j WHERE at < $1
), moved AS (
    UPDATE head SET pruned_through = through FROM old WHERE through IS NOT NULL
)
DELETE FROM journal WHERE sequence <= (SELECT through FROM old);
