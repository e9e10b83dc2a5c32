-- name: session_settings
-- A writer that sleeps or freezes loses its lock after 6 s, and so blocks nobody for long.
SET search_path = headgate;
SET client_encoding = 'UTF8';
SET client_min_messages = error;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
SET jit = off;
SET default_transaction_isolation = 'read committed';
SET idle_in_transaction_session_timeout = '6s';
SET lock_timeout = '12s';
SET plan_cache_mode = force_custom_plan;
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
SELECT current_setting('server_encoding');

-- name: writer_settings
-- The engine finds every row through an index. A plan made while a table was small must not scan it once
-- it has grown, and making one anew costs more than a small write.
SET enable_seqscan = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET plan_cache_mode = force_generic_plan;
SET headgate.may_write = false;
SELECT server_identity(), database_id || '/' || tableoid, has_table_privilege('log_pieces', 'SELECT') FROM head;

-- name: schema_exists
-- Read from the catalog, which a user with no rights on the schema can still see.
SELECT count(*) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = 'headgate' AND c.relname = 'head';

-- name: schema_version
SELECT schema_version FROM headgate.head;

-- name: schema_lock
BEGIN;
SELECT pg_advisory_xact_lock(hashtext('headgate.migrate'));

-- name: schema_namespace_exists
SELECT count(*) FROM pg_namespace WHERE nspname = 'headgate';

-- name: schema_owner
SELECT pg_get_userbyid(relowner), pg_has_role(relowner, 'MEMBER') FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = 'headgate' AND c.relname = 'head';

-- name: schema_set_version
UPDATE head SET schema_version = $1;

-- name: identity
SELECT database_id, session_user, has_table_privilege('builds', 'INSERT'), has_table_privilege('log_pieces', 'SELECT')
FROM head;

-- name: callback_key
SELECT key FROM callback_key;
