-- This version also has the scope 'team', the limits 'team_cap' and 'derived_teams', the control 'window', and the
-- stops 'replaced' and 'overtaken'.

ALTER TABLE sites ADD overlap text, ADD team text NOT NULL DEFAULT '';
UPDATE sites SET overlap = 'parallel' WHERE parallel_branches;
ALTER TABLE sites DROP parallel_branches;

ALTER TABLE builds
    ADD frozen boolean NOT NULL DEFAULT false,
    ADD due_a_slot boolean NOT NULL DEFAULT false,
    ADD replaces integer NOT NULL DEFAULT 0,
    ADD publishing text NOT NULL DEFAULT 'unasked';
ALTER TABLE backends ADD publishes boolean NOT NULL DEFAULT false;
ALTER TABLE controls ADD production_only boolean NOT NULL DEFAULT false;
ALTER TABLE tokens ADD scope_kind text NOT NULL DEFAULT 'all', ADD scope_name text NOT NULL DEFAULT '';

CREATE TABLE windows (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    scope_kind text NOT NULL,
    scope_name text NOT NULL,
    production_only boolean NOT NULL,
    ramp integer,
    repeat text NOT NULL,
    from_minute integer NOT NULL,
    until_minute integer NOT NULL,
    zone text NOT NULL,
    owner text NOT NULL,
    reason text NOT NULL,
    coming jsonb NOT NULL,
    last_opening timestamptz,
    control_id bigint,
    removed boolean NOT NULL
);
