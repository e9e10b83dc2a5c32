ALTER TABLE sites
    ADD require jsonb NOT NULL DEFAULT '[]',
    ADD after text NOT NULL DEFAULT '',
    ADD approval boolean NOT NULL DEFAULT false,
    ADD nightly_at text NOT NULL DEFAULT '',
    ADD zone text NOT NULL DEFAULT '',
    ADD next_nightly_at timestamptz;
ALTER TABLE apps
    ADD require jsonb NOT NULL DEFAULT '[]',
    ADD after text NOT NULL DEFAULT '',
    ADD approval boolean NOT NULL DEFAULT false,
    ADD nightly_at text NOT NULL DEFAULT '',
    ADD zone text NOT NULL DEFAULT '',
    ADD next_nightly_at timestamptz,
    ADD trial_days integer,
    ADD remove_expired_after text NOT NULL DEFAULT '';
ALTER TABLE instances
    ADD handed_out boolean NOT NULL DEFAULT false,
    ADD expires_at timestamptz,
    ADD expired boolean NOT NULL DEFAULT false,
    ADD removal_id bigint;
ALTER TABLE builds ADD rebuild_for text, ADD stands_in boolean NOT NULL DEFAULT false;
ALTER TABLE rollouts ADD approved boolean NOT NULL DEFAULT false;
ALTER TABLE commits ADD ci text NOT NULL DEFAULT '', ADD ci_doubts integer NOT NULL DEFAULT 0, ADD ci_looked_at timestamptz;

CREATE TABLE proposals (
    id bigint PRIMARY KEY,
    site_id bigint NOT NULL REFERENCES sites,
    branch text NOT NULL,
    commit text NOT NULL,
    request_order bigint NOT NULL,
    at timestamptz NOT NULL,
    on_branch boolean NOT NULL,
    traced_to text NOT NULL,
    approved_by text NOT NULL,
    spent boolean NOT NULL,
    follows_id bigint NOT NULL,
    passed_there boolean NOT NULL,
    awaits text NOT NULL,
    ended_at timestamptz
);

CREATE TABLE hooks (
    id bigint PRIMARY KEY,
    site_id bigint NOT NULL REFERENCES sites,
    branch text NOT NULL,
    hash text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL,
    revoked_at timestamptz
);

CREATE TABLE destinations (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    types jsonb NOT NULL,
    teams jsonb NOT NULL,
    sites jsonb NOT NULL,
    chat boolean NOT NULL,
    read_to bigint NOT NULL,
    held text NOT NULL,
    done_to bigint NOT NULL,
    waiting bigint NOT NULL,
    dropped bigint NOT NULL,
    fault text NOT NULL,
    latest text NOT NULL,
    failing_since timestamptz,
    dropped_at timestamptz,
    missing_since timestamptz,
    removed_at timestamptz
);

-- A row has a line for each event, and its id is the number of the last. Compressing them would delay every commit.
CREATE TABLE event_batches (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    salt bigint NOT NULL,
    events text NOT NULL
);
ALTER TABLE event_batches ALTER events SET STORAGE EXTERNAL;
