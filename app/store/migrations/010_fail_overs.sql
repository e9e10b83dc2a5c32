-- Which server and timeline this database is on. A fail-over, a point-in-time recovery and a move to another
-- server each change it. It runs as its owner, so that every role gets the same answer.
CREATE FUNCTION server_identity() RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    cluster text := '';
    timeline text := '';
BEGIN
    -- Some managed servers withhold one of the two.
    BEGIN
        cluster := (SELECT system_identifier FROM pg_control_system());
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_function THEN
    END;
    BEGIN
        timeline := left(pg_walfile_name(pg_current_wal_lsn()), 8);
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_function OR object_not_in_prerequisite_state THEN
    END;
    RETURN concat_ws('/', cluster, (SELECT oid FROM pg_database WHERE datname = current_database()), timeline);
END $$;

-- Where the last writer left the database. pg_restore makes the table anew, which gives it another oid.
ALTER TABLE head ADD server text NOT NULL DEFAULT '', ADD table_oid bigint NOT NULL DEFAULT 0;
UPDATE head SET server = server_identity(), table_oid = tableoid;

ALTER TABLE epochs ADD cause text NOT NULL DEFAULT 'restored';
UPDATE epochs SET cause = 'copied' WHERE copied;
ALTER TABLE epochs DROP copied;

-- A build that has been handed off keeps its key, which had its epoch where it now has its tag.
ALTER TABLE builds ADD tag bigint NOT NULL DEFAULT 0;
UPDATE builds SET tag = epoch WHERE id < epoch AND started_at IS NOT NULL;

CREATE INDEX branches_by_site ON site_branches (site_id);
