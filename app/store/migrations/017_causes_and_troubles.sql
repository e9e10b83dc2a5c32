-- This version also has the trouble 'slow', and the verdict 'refused' of deliveries.

ALTER TABLE builds
    ADD cause_id bigint NOT NULL DEFAULT 0,
    ADD usual_ms integer NOT NULL DEFAULT 0;
-- An index that named the state would make each step of a build touch every index.
CREATE INDEX failed_builds ON builds (finished_at) WHERE cause_id <> 0;

CREATE INDEX requests_by_commit ON requests (lower(left(commit, 7))) WHERE commit <> '';
CREATE INDEX deliveries_by_hash ON deliveries (lower(left(after_commit, 7))) WHERE after_commit <> '';
CREATE INDEX refused_deliveries ON deliveries (id) WHERE verdict = 'refused';
CREATE INDEX notes ON audit (id) WHERE action = 'note';

ALTER TABLE deliveries ADD passed_over jsonb NOT NULL DEFAULT '{}';

ALTER TABLE environments ADD cause_id bigint NOT NULL DEFAULT 0;

ALTER TABLE causes
    ADD burst_sites jsonb NOT NULL DEFAULT '[]',
    ADD burst_build bigint NOT NULL DEFAULT 0,
    ADD burst_at timestamptz NOT NULL DEFAULT 'epoch',
    ADD retry_by text NOT NULL DEFAULT '',
    ADD retry_reason text NOT NULL DEFAULT '',
    ADD retry_trial bigint,
    ADD retry_reached bigint NOT NULL DEFAULT 0,
    ADD retry_last bigint NOT NULL DEFAULT 0,
    ADD failed_trial bigint;

ALTER TABLE backends
    ADD slow_run jsonb NOT NULL DEFAULT '[]',
    ADD slow_at timestamptz NOT NULL DEFAULT 'epoch';

ALTER TABLE alerts
    ADD cause_id bigint NOT NULL DEFAULT 0,
    ADD taken_by text NOT NULL DEFAULT '',
    ADD snoozed_until timestamptz,
    ADD snoozed_by text NOT NULL DEFAULT '',
    ADD snooze_reason text NOT NULL DEFAULT '';

ALTER TABLE settings
    ADD set_by text NOT NULL DEFAULT '',
    ADD set_at timestamptz,
    ADD reason text NOT NULL DEFAULT '';
UPDATE settings SET set_by = actor, set_at = at, reason = latest.reason
FROM (SELECT DISTINCT ON (knob, scope_kind, scope_name) * FROM audit WHERE action = 'set'
      ORDER BY knob, scope_kind, scope_name, id DESC) latest
WHERE (latest.knob, latest.scope_kind, latest.scope_name) = (settings.knob, settings.scope_kind, settings.scope_name);

CREATE TABLE servers (
    id bigint PRIMARY KEY,
    address text NOT NULL
);
