ALTER TABLE head
    ADD leader_version text NOT NULL DEFAULT '',
    ADD folder text NOT NULL DEFAULT ''; -- Tells an embedded database's folder from a copy of it.
-- A scheduler of the older version can no longer write, so it does not lead.
UPDATE head SET lease_expires_at = 'epoch';

ALTER TABLE builds
    ADD epoch bigint NOT NULL DEFAULT 0,
    ADD refused_at timestamptz,
    ADD singled_out integer NOT NULL DEFAULT 0;
UPDATE builds SET source = 'removal', state = 'pending', queued_at = NULL
WHERE finished_at IS NULL AND state IN ('pending', 'queued') AND action = 'remove' AND source = 'manual';

ALTER TABLE backends ADD failed_in_a_row integer NOT NULL DEFAULT 0;
ALTER TABLE apps ALTER serial TYPE bigint;

ALTER TABLE instances
    ADD last_deploy_failed boolean NOT NULL DEFAULT false,
    ADD scheduled_days integer,
    ADD creation_id bigint,
    ADD is_foreign boolean NOT NULL DEFAULT false;
UPDATE instances i
SET last_deploy_failed = i.failures > 0,
    scheduled_days = CASE WHEN i.beta AND a.redeploy_days IS NOT NULL THEN coalesce(a.beta_days, a.redeploy_days) ELSE a.redeploy_days END
FROM apps a WHERE a.id = i.app_id;
UPDATE instances i
SET creation_id = b.id, is_foreign = starts_with(b.message, 'Project already exists, and Headgate did not make it')
FROM (SELECT DISTINCT ON (site_id) site_id, id, message FROM builds WHERE action = 'create' ORDER BY site_id, id DESC) b
WHERE b.site_id = i.id;

ALTER TABLE controls
    ADD sweep_source text,
    ADD sweep_last bigint NOT NULL DEFAULT 0,
    ADD sweep_only jsonb NOT NULL DEFAULT '[]',
    ADD sweep_spared jsonb NOT NULL DEFAULT '[]',
    ADD sweep_reached bigint NOT NULL DEFAULT 0,
    ADD sweep_total integer NOT NULL DEFAULT 0,
    ADD sweep_done integer NOT NULL DEFAULT 0;

CREATE TABLE site_refusals (
    id bigint PRIMARY KEY REFERENCES sites,
    backend text NOT NULL,
    at timestamptz NOT NULL,
    words text NOT NULL,
    rounds integer NOT NULL,
    retry_at timestamptz,
    others_accepted boolean NOT NULL,
    is_over boolean NOT NULL
);
-- A site's row is dropped from memory once it is over, and comes back as a new one.
CREATE FUNCTION replace_site_refusal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM headgate.site_refusals WHERE id = NEW.id;
    RETURN NEW;
END $$;
CREATE TRIGGER one_refusal_a_site BEFORE INSERT ON site_refusals FOR EACH ROW EXECUTE FUNCTION replace_site_refusal();

CREATE TABLE kept_answers (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    key text NOT NULL UNIQUE,
    fingerprint text NOT NULL,
    summary text NOT NULL,
    site_id bigint,
    builds jsonb NOT NULL,
    undoable jsonb NOT NULL
);

CREATE TABLE epochs (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    last_site_id bigint NOT NULL,
    copied boolean NOT NULL,
    begun boolean NOT NULL
);

-- Commands that front ends leave for the leader.
CREATE TABLE relayed (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT now(),
    database_user text NOT NULL DEFAULT '',
    asker_pid integer NOT NULL DEFAULT pg_backend_pid(),
    actor text NOT NULL,
    via text NOT NULL,
    dry_run boolean NOT NULL,
    slice boolean NOT NULL,
    command text NOT NULL,
    answer text,
    answered_in xid8
);
CREATE INDEX unanswered ON relayed (slice, id) WHERE answer IS NULL;
CREATE TRIGGER relayed_names_its_writer BEFORE INSERT ON relayed FOR EACH ROW EXECUTE FUNCTION stamp_user();

-- The leader writes the entry for a relayed command, but it is the asker who must answer for it.
ALTER TABLE audit ADD relayed_id bigint, ADD written_by text;
CREATE FUNCTION stamp_asker() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.written_by := session_user;
    NEW.database_user := coalesce(
        (SELECT database_user FROM headgate.relayed
         WHERE id = NEW.relayed_id AND actor = NEW.actor AND answered_in = pg_current_xact_id()),
        session_user);
    RETURN NEW;
END $$;
DROP TRIGGER audit_names_its_writer ON audit;
CREATE TRIGGER audit_names_its_writer BEFORE INSERT ON audit FOR EACH ROW EXECUTE FUNCTION stamp_asker();

-- The leader's latest answer to `headgate status`.
CREATE TABLE status (
    only_row boolean PRIMARY KEY DEFAULT true CONSTRAINT status_is_one_row CHECK (only_row),
    at timestamptz NOT NULL,
    text text NOT NULL
);
