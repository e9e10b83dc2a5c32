-- name: roles_list
SELECT rolname, CASE WHEN r.oid = c.relowner THEN 'owner' WHEN has_table_privilege(r.oid, c.oid, 'INSERT') THEN 'operator'
    WHEN has_table_privilege(r.oid, 'log_pieces', 'SELECT') THEN 'viewer with logs' ELSE 'viewer' END
FROM pg_class c, pg_roles r
WHERE c.oid = 'builds'::regclass AND (r.oid = c.relowner OR r.oid IN (SELECT grantee FROM aclexplode(c.relacl)))
ORDER BY 1;

-- name: roles_standing
SELECT pg_has_role(relowner, 'USAGE'), r.oid IS NOT NULL, coalesce(pg_has_role(r.oid, relowner, 'MEMBER'), false)
FROM pg_class c LEFT JOIN pg_roles r ON rolname = $1 WHERE c.oid = 'builds'::regclass;

-- name: roles_choose
-- A name cannot be a parameter of GRANT, so it travels as a setting and is quoted by the server.
SELECT set_config('headgate.user', $1, false), set_config('headgate.role', $2, false);

-- name: roles_apply
DO $$
DECLARE
    who text := current_setting('headgate.user');
    wanted text := current_setting('headgate.role');
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = who) THEN
        EXECUTE format('CREATE ROLE %I LOGIN', who);
    END IF;
    EXECUTE format('REVOKE ALL ON ALL TABLES IN SCHEMA headgate FROM %I', who);
    EXECUTE format('REVOKE ALL ON SCHEMA headgate FROM %I', who);
    IF wanted <> 'none' THEN
        EXECUTE format('GRANT USAGE ON SCHEMA headgate TO %I', who);
        EXECUTE format('GRANT SELECT ON ALL TABLES IN SCHEMA headgate TO %I', who);
    END IF;
    IF wanted = 'viewer' THEN
        EXECUTE format('REVOKE ALL ON callback_key, logs, log_pieces FROM %I', who);
    ELSIF wanted = 'viewer with logs' THEN
        EXECUTE format('REVOKE ALL ON callback_key FROM %I', who);
    ELSIF wanted = 'operator' THEN
        EXECUTE format('GRANT INSERT, UPDATE ON ALL TABLES IN SCHEMA headgate TO %I', who);
        EXECUTE format('GRANT DELETE ON journal, samples, pass_runs, deliveries, commit_statuses, site_refusals, relayed, environments, failure_runs, rollout_targets, status TO %I', who);
        EXECUTE format('GRANT DELETE ON logs, log_pieces, builds, requests, kept_answers, branch_heads, pull_requests, commits, assessments, causes, variables, proposals, event_batches, controls TO %I', who);
        EXECUTE format('REVOKE UPDATE ON audit, requests, kept_answers, callback_key, relayed FROM %I', who);
        EXECUTE format('GRANT UPDATE (answer, answered_in) ON relayed TO %I', who);
    END IF;
END $$;

-- name: roles_granted
-- Those who were given a role, as against a few tables by hand.
SELECT rolname, CASE WHEN has_table_privilege(r.oid, c.oid, 'INSERT') THEN 'operator'
    WHEN has_table_privilege(r.oid, 'log_pieces', 'SELECT') THEN 'viewer with logs' ELSE 'viewer' END
FROM pg_class c, pg_roles r
WHERE c.oid = 'builds'::regclass AND r.oid <> c.relowner AND r.oid IN (SELECT grantee FROM aclexplode(c.relacl))
  AND has_table_privilege(r.oid, 'head', 'SELECT') AND has_table_privilege(r.oid, 'tokens', 'SELECT');
