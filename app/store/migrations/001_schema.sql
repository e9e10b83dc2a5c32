CREATE SCHEMA IF NOT EXISTS headgate;

-- The one row that a writer locks. One writer at a time means no deadlock, and no gap in the journal.
CREATE TABLE head (
    only_row boolean PRIMARY KEY DEFAULT true CONSTRAINT head_is_one_row CHECK (only_row),
    schema_version integer NOT NULL DEFAULT 0,
    database_id uuid NOT NULL DEFAULT gen_random_uuid(),
    sequence bigint NOT NULL DEFAULT 0,
    pruned_through bigint NOT NULL DEFAULT 0,
    term bigint NOT NULL DEFAULT 0,
    leader_process text NOT NULL DEFAULT '',
    leader_host text NOT NULL DEFAULT '',
    leader_node text NOT NULL DEFAULT '',
    leader_rank text NOT NULL DEFAULT 'console',
    leader_pid integer NOT NULL DEFAULT 0,
    lease_expires_at timestamptz NOT NULL DEFAULT 'epoch'
);
INSERT INTO head DEFAULT VALUES;

-- Which rows each commit wrote. Readers fetch the rows themselves, so nothing is stored twice.
CREATE TABLE journal (
    sequence bigint NOT NULL,
    table_name text NOT NULL,
    ids bigint[] NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (sequence, table_name)
);
ALTER TABLE journal ALTER ids SET STORAGE EXTERNAL;

CREATE TABLE sites (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    backend text NOT NULL,
    parallel_branches boolean NOT NULL,
    nightly jsonb NOT NULL,
    branches jsonb NOT NULL,
    removed boolean NOT NULL
);
CREATE UNIQUE INDEX sites_by_name ON sites (lower(name COLLATE "C"));

CREATE TABLE apps (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    backend text NOT NULL,
    branch text NOT NULL,
    redeploy_days integer,
    beta_days integer,
    pool integer CONSTRAINT pool_is_not_negative CHECK (pool >= 0),
    refresh_days integer,
    prewarm boolean NOT NULL,
    serial integer NOT NULL,
    failures integer NOT NULL,
    retry_at timestamptz
);
CREATE UNIQUE INDEX apps_by_name ON apps (lower(name COLLATE "C"));

CREATE TABLE instances (
    id bigint PRIMARY KEY REFERENCES sites,
    app_id bigint NOT NULL REFERENCES apps,
    status text NOT NULL,
    branch text NOT NULL,
    created_at timestamptz NOT NULL,
    claimed_at timestamptz,
    last_deployed_at timestamptz,
    next_redeploy_at timestamptz,
    trial boolean NOT NULL,
    beta boolean NOT NULL,
    failures integer NOT NULL,
    CONSTRAINT claimed_never_returns_to_a_pool CHECK (status <> 'unclaimed' OR claimed_at IS NULL)
);

CREATE TABLE backends (
    id bigint PRIMARY KEY,
    name text NOT NULL UNIQUE,
    kind text NOT NULL,
    configured boolean NOT NULL,
    fault text NOT NULL,
    refusals integer NOT NULL,
    last_refusal text NOT NULL,
    protected_cap integer,
    cut_at timestamptz,
    raise_at timestamptz,
    raise_step integer NOT NULL,
    failed_probes integer NOT NULL,
    usual_handoff_ms bigint,
    refused_at timestamptz,
    retry_at timestamptz
);

CREATE TABLE settings (
    id bigint PRIMARY KEY,
    knob text NOT NULL,
    scope_kind text NOT NULL,
    scope_name text NOT NULL,
    value integer CONSTRAINT setting_is_not_negative CHECK (value >= 0),
    environment integer,
    revision integer NOT NULL,
    last_change text NOT NULL,
    UNIQUE (knob, scope_kind, scope_name)
);

CREATE TABLE controls (
    id bigint PRIMARY KEY,
    kind text NOT NULL,
    scope_kind text NOT NULL,
    scope_name text NOT NULL,
    owner text NOT NULL,
    reason text NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    ended_at timestamptz,
    knob text,
    value integer NOT NULL,
    starts jsonb NOT NULL,
    drained_at timestamptz,
    CONSTRAINT override_has_a_knob_and_an_end CHECK (kind <> 'override' OR (knob IS NOT NULL AND expires_at IS NOT NULL))
);
CREATE INDEX live_controls ON controls (id) WHERE ended_at IS NULL;

CREATE TABLE gates (
    id bigint PRIMARY KEY,
    gate text NOT NULL UNIQUE,
    starts jsonb NOT NULL
);

CREATE TABLE schedules (
    id bigint PRIMARY KEY,
    pass text NOT NULL UNIQUE,
    every_minutes integer NOT NULL,
    minute_of_day integer NOT NULL,
    zone text NOT NULL,
    next_run_at timestamptz
);

CREATE TABLE builds (
    id bigint PRIMARY KEY,
    site_id bigint NOT NULL REFERENCES sites,
    branch text NOT NULL,
    commit text NOT NULL,
    action text NOT NULL,
    source text NOT NULL,
    state text NOT NULL,
    requests integer NOT NULL,
    retry_of bigint,
    requested_at timestamptz NOT NULL,
    queued_at timestamptz,
    started_at timestamptz,
    processing_at timestamptz,
    finished_at timestamptz,
    front_at timestamptz,
    forced boolean NOT NULL,
    held_since timestamptz,
    aged boolean NOT NULL,
    turn bigint NOT NULL,
    attempt integer NOT NULL,
    term bigint NOT NULL,
    backend text NOT NULL,
    node text NOT NULL,
    reference text NOT NULL,
    built_commit text NOT NULL,
    heard_at timestamptz,
    extra text NOT NULL,
    stop text NOT NULL,
    stop_at timestamptz,
    message text NOT NULL,
    CONSTRAINT final_builds_have_finished CHECK ((finished_at IS NULL) = (state IN ('pending', 'queued', 'tasked', 'processing')))
) WITH (fillfactor = 80); -- Room on its own page lets a build move on without touching the indexes.
CREATE INDEX live_builds ON builds (id) WHERE finished_at IS NULL;
CREATE INDEX external_builds ON builds (reference) WHERE source = 'external';
CREATE INDEX finished_builds_by_time ON builds (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX finished_builds_by_site ON builds (site_id, id) WHERE finished_at IS NOT NULL;

CREATE TABLE requests (
    id bigint PRIMARY KEY,
    build_id bigint NOT NULL,
    at timestamptz NOT NULL,
    source text NOT NULL,
    commit text NOT NULL,
    requester text NOT NULL,
    key text NOT NULL
);
CREATE UNIQUE INDEX requests_by_key ON requests (key) WHERE key <> '';
CREATE INDEX requests_by_build ON requests (build_id, id);

CREATE TABLE audit (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    actor text NOT NULL,
    via text NOT NULL,
    database_user text NOT NULL,
    action text NOT NULL,
    scope_kind text NOT NULL,
    scope_name text NOT NULL,
    summary text NOT NULL,
    reason text NOT NULL,
    control_id bigint REFERENCES controls,
    knob text,
    previous integer,
    value integer
);
CREATE INDEX audit_by_time ON audit (at);

-- A writer may say what it likes about the actor, but not about who it is to the database.
CREATE FUNCTION stamp_user() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.database_user := session_user;
    RETURN NEW;
END $$;
CREATE TRIGGER audit_names_its_writer BEFORE INSERT ON audit FOR EACH ROW EXECUTE FUNCTION stamp_user();

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'The audit log is append-only';
END $$;
CREATE TRIGGER audit_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit EXECUTE FUNCTION refuse_rewrite();

CREATE TABLE pass_runs (
    id bigint PRIMARY KEY,
    pass text NOT NULL,
    at timestamptz NOT NULL,
    actor text NOT NULL,
    summary text NOT NULL,
    chosen jsonb NOT NULL,
    left_out jsonb NOT NULL
);

CREATE TABLE samples (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    site_id bigint,
    in_progress integer NOT NULL,
    queued integer NOT NULL,
    pending integer NOT NULL,
    cap integer NOT NULL,
    wait_s integer NOT NULL,
    open boolean NOT NULL
);
CREATE INDEX samples_by_site ON samples (coalesce(site_id, 0), at);
CREATE INDEX open_samples ON samples (id) WHERE open;

CREATE TABLE tokens (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    role text NOT NULL,
    hash text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL,
    revoked_at timestamptz
);

CREATE TABLE deliveries (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    forge text NOT NULL,
    key text NOT NULL,
    repository text NOT NULL,
    site_id bigint,
    branch text NOT NULL,
    before_commit text NOT NULL,
    after_commit text NOT NULL,
    verdict text NOT NULL,
    result text NOT NULL,
    build_id bigint,
    head_commit text
);
CREATE INDEX deliveries_by_branch ON deliveries (site_id, branch, id) WHERE verdict <> 'ignored';

CREATE TABLE alerts (
    id bigint PRIMARY KEY,
    trouble text NOT NULL,
    subject text NOT NULL,
    text text NOT NULL,
    since timestamptz NOT NULL,
    raised_at timestamptz,
    posted boolean NOT NULL,
    clear_since timestamptz,
    ended_at timestamptz
);
CREATE INDEX live_alerts ON alerts (id) WHERE ended_at IS NULL;

-- The one secret that schedulers share: it signs the address to which a remote builder reports.
-- Viewers are not granted this table.
CREATE TABLE callback_key (
    key text NOT NULL
);
INSERT INTO callback_key SELECT encode(sha256((gen_random_uuid()::text || gen_random_uuid() || gen_random_uuid())::bytea), 'hex');
