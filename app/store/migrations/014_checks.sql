-- This version also has the states 'checking' and 'unproven' of rollouts' targets, and the troubles 'outage' and 'bad_deploy'.
-- In a line of environments.deployments, the digit for a rebuild may be followed by the number of a verdict.

ALTER TABLE sites ADD url text NOT NULL DEFAULT '', ADD auto_rollback boolean NOT NULL DEFAULT false;
ALTER TABLE apps ADD url text NOT NULL DEFAULT '', ADD auto_rollback boolean NOT NULL DEFAULT false;
ALTER TABLE builds ADD url text NOT NULL DEFAULT '';
ALTER TABLE commit_statuses ADD links_to_site boolean NOT NULL DEFAULT false;
ALTER TABLE environments
    ADD url text NOT NULL DEFAULT '',
    ADD finding text NOT NULL DEFAULT '',
    ADD well boolean NOT NULL DEFAULT false,
    ADD blamed boolean NOT NULL DEFAULT false,
    ADD automatic_rollbacks integer NOT NULL DEFAULT 0,
    ADD deployed_at timestamptz NOT NULL DEFAULT 'epoch';
ALTER TABLE rollouts
    ADD bad integer NOT NULL DEFAULT 0,
    ADD unknown integer NOT NULL DEFAULT 0,
    ADD new_causes jsonb NOT NULL DEFAULT '[]',
    ADD trials jsonb NOT NULL DEFAULT '[]',
    ADD suspects jsonb NOT NULL DEFAULT '[]',
    ADD next_up jsonb NOT NULL DEFAULT '[]',
    ADD checked_again boolean NOT NULL DEFAULT false;
ALTER TABLE rollout_targets ADD kinds jsonb NOT NULL DEFAULT '[]';

CREATE TABLE checks (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    kind text NOT NULL,
    sites jsonb NOT NULL,
    needs_address boolean NOT NULL,
    every_ms bigint NOT NULL,
    passes integer NOT NULL,
    within_ms bigint NOT NULL,
    configured boolean NOT NULL
);

CREATE TABLE assessments (
    id bigint PRIMARY KEY,
    environment_id bigint NOT NULL,
    build_id bigint NOT NULL,
    source text NOT NULL,
    commit text NOT NULL,
    began timestamptz NOT NULL,
    term bigint NOT NULL,
    epoch bigint NOT NULL,
    was_well boolean NOT NULL,
    was_failing boolean NOT NULL,
    rebuilt boolean NOT NULL,
    again boolean NOT NULL,
    stage text NOT NULL,
    round integer NOT NULL,
    due_at timestamptz NOT NULL,
    deadline timestamptz NOT NULL,
    passes_left integer NOT NULL,
    peers jsonb NOT NULL,
    verdict text NOT NULL,
    judged_at timestamptz,
    ended_at timestamptz
);

CREATE TABLE causes (
    id bigint PRIMARY KEY,
    shape text NOT NULL,
    first_at timestamptz NOT NULL,
    last_at timestamptz NOT NULL,
    forgotten boolean NOT NULL
);
