-- name: restore_in_use
SELECT EXISTS (SELECT FROM sites) OR EXISTS (SELECT FROM apps) OR EXISTS (SELECT FROM tokens)
    OR EXISTS (SELECT FROM audit WHERE via <> 'scheduler') AS used, lease_expires_at > clock_timestamp()
FROM head

-- name: restore_clear
-- The schema itself stays: an administrator may have made it, and we may have no right to make another.
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('DROP TABLE IF EXISTS headgate.%I CASCADE', tablename) FROM pg_tables WHERE schemaname = 'headgate'
        UNION ALL
        SELECT format('DROP FUNCTION IF EXISTS headgate.%I() CASCADE', proname) FROM pg_proc WHERE pronamespace = 'headgate'::regnamespace
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;

-- name: epoch_choose
-- epoch_begin is a script, which takes no values. $2 is the highest sequence that its caller has seen.
SELECT set_config('headgate.cause', $1, true), set_config('headgate.seen', $2, true);

-- name: epoch_begin
-- The original may have given out any number of ids since the backup, but not one every millisecond.
INSERT INTO epochs (id, at, last_site_id, cause, begun)
SELECT greatest((date_part('epoch', clock_timestamp() - '2026-01-01Z') * 1000)::bigint,
                (SELECT max(id) + 1 FROM builds), (SELECT max(id) + 1 FROM audit), (SELECT max(id) + 1 FROM epochs)),
       clock_timestamp(), (SELECT coalesce(max(id), 0) FROM sites), current_setting('headgate.cause'), false;
DELETE FROM relayed;
DELETE FROM status;
-- The journal goes on above any sequence that the original can have reached, with one commit a microsecond.
-- So whoever was following reads everything anew, and nobody takes the gap for another loss.
UPDATE head SET sequence = greatest(sequence, current_setting('headgate.seen')::bigint, (SELECT max(id) * 1000 FROM epochs)) + 1;
UPDATE head SET pruned_through = sequence, lease_expires_at = 'epoch', leader_pid = 0,
                folder = CASE current_setting('headgate.cause') WHEN 'restored' THEN '' ELSE folder END,
                server = server_identity(), table_oid = tableoid;
NOTIFY headgate;

-- name: folder_read
SELECT folder FROM head;

-- name: folder_set
UPDATE head SET folder = $1;
