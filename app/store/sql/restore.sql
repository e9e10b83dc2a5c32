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

-- name: epoch_begin
-- The original may have given out any number of ids since the backup, but not one every millisecond.
INSERT INTO epochs (id, at, last_site_id, copied, begun)
SELECT greatest((date_part('epoch', clock_timestamp() - '2026-01-01Z') * 1000)::bigint,
                (SELECT max(id) + 1 FROM builds), (SELECT max(id) + 1 FROM audit), (SELECT max(id) + 1 FROM epochs)),
       clock_timestamp(), (SELECT coalesce(max(id), 0) FROM sites), current_setting('headgate.copied')::boolean, false;
DELETE FROM relayed;
DELETE FROM status;
-- Whoever was following must read everything anew, and the old leader is no more.
UPDATE head SET sequence = sequence + 1000000, pruned_through = sequence + 1000000, lease_expires_at = 'epoch', leader_pid = 0, folder = '';

-- name: folder_read
SELECT folder FROM head;

-- name: folder_set
UPDATE head SET folder = $1;
