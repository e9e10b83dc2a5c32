-- This version also has the sources 'rollback', 'rollout' and 'revert', the controls 'pin', 'halt' and 'hold', and the
-- troubles 'failures' and 'old_pin'.

ALTER TABLE builds
    ADD commit_order bigint NOT NULL DEFAULT 0,
    ADD parked boolean NOT NULL DEFAULT false,
    ADD own_rate boolean NOT NULL DEFAULT false,
    ADD lost boolean NOT NULL DEFAULT false,
    ADD second_try boolean NOT NULL DEFAULT false,
    ADD wrong_commit boolean NOT NULL DEFAULT false,
    ADD head_at_start text NOT NULL DEFAULT '';
UPDATE builds b SET commit_order = coalesce((SELECT max(id) FROM requests WHERE build_id = b.id), 0) WHERE finished_at IS NULL;

ALTER TABLE controls ADD subject text NOT NULL DEFAULT '', ADD commit text NOT NULL DEFAULT '', ADD rollout_id bigint;
ALTER TABLE apps ADD retired boolean NOT NULL DEFAULT false;
ALTER TABLE backends ADD retries_lost boolean NOT NULL DEFAULT false;
ALTER TABLE kept_answers ADD rollout_id bigint;

CREATE TABLE site_branches (
    id bigint PRIMARY KEY,
    site_id bigint NOT NULL,
    name text NOT NULL,
    live_commit text NOT NULL,
    live_build bigint,
    live_since timestamptz,
    live_order bigint NOT NULL,
    earlier_commit text NOT NULL,
    results text NOT NULL,
    last_build bigint NOT NULL,
    failed_build bigint,
    error text NOT NULL,
    usual_ms bigint,
    forgotten_at timestamptz
) WITH (fillfactor = 80);
CREATE INDEX forgotten_branches ON site_branches (id) WHERE forgotten_at IS NOT NULL;

-- What the history says of each site's 200 latest branches, and of its main ones however old.
WITH ran AS (
    SELECT id, site_id, branch, state, message, started_at, finished_at,
           CASE WHEN built_commit <> '' THEN built_commit WHEN commit ~ '^[0-9a-fA-F]+$' THEN commit ELSE '' END AS deployed,
           row_number() OVER (PARTITION BY site_id, branch ORDER BY finished_at DESC, id DESC) AS back
    FROM builds b
    WHERE finished_at IS NOT NULL AND started_at IS NOT NULL AND action IN ('deploy', 'create')
      AND site_id IN (SELECT id FROM sites WHERE NOT retired)
), successes AS (
    SELECT *, first_value(deployed) OVER (PARTITION BY site_id, branch ORDER BY back) AS newest FROM ran WHERE state = 'success'
), earlier AS (
    SELECT DISTINCT ON (site_id, branch) site_id, branch, deployed, back FROM successes
    WHERE deployed <> newest ORDER BY site_id, branch, back
), live AS (
    SELECT DISTINCT ON (s.site_id, s.branch) s.*, e.deployed AS before FROM successes s LEFT JOIN earlier e USING (site_id, branch)
    WHERE e.back IS NULL OR s.back < e.back
    ORDER BY s.site_id, s.branch, CASE WHEN s.deployed = '' THEN s.back ELSE -s.back END
), decided AS (
    SELECT DISTINCT ON (site_id, branch) * FROM ran WHERE state IN ('success', 'error') ORDER BY site_id, branch, back
), recent AS (
    SELECT site_id, branch, max(id) AS last_build,
           string_agg(CASE state WHEN 'success' THEN 's' WHEN 'error' THEN 'f' ELSE 'c' END, '' ORDER BY back DESC) AS results,
           (avg(date_part('epoch', finished_at - started_at)) FILTER (WHERE state = 'success') * 1000)::bigint AS usual_ms,
           row_number() OVER (PARTITION BY site_id ORDER BY max(id) DESC) AS age
    FROM ran WHERE back <= 10 GROUP BY site_id, branch
)
INSERT INTO site_branches
SELECT row_number() OVER (ORDER BY r.last_build), site_id, branch, coalesce(l.deployed, ''), l.id, l.finished_at, 0,
       coalesce(l.before, ''), r.results, r.last_build, CASE WHEN d.state = 'error' THEN d.id END,
       CASE WHEN d.state = 'error' THEN d.message ELSE '' END, r.usual_ms, NULL
FROM recent r LEFT JOIN live l USING (site_id, branch) LEFT JOIN decided d USING (site_id, branch)
WHERE (r.age <= 200 OR branch IN ('main', 'master', (SELECT production FROM sites WHERE id = r.site_id)))
  AND (site_id, branch, true) NOT IN (
      SELECT site_id, branch, (array_agg(action ORDER BY id DESC))[1] = 'teardown' FROM builds
      WHERE state = 'success' AND site_id IN (SELECT site_id FROM builds WHERE action = 'teardown') GROUP BY site_id, branch);

CREATE TABLE failure_runs (
    id bigint PRIMARY KEY,
    source text,
    subject text NOT NULL,
    sites jsonb NOT NULL,
    errors jsonb NOT NULL,
    at timestamptz NOT NULL,
    is_over boolean NOT NULL
);

CREATE TABLE rollouts (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    app_id bigint,
    commit text NOT NULL,
    good_commit text NOT NULL,
    resolving jsonb NOT NULL,
    waves integer NOT NULL,
    bake_ms bigint NOT NULL,
    max_failures integer,
    rate integer CONSTRAINT rate_is_positive CHECK (rate > 0),
    usual_ms bigint,
    owner text NOT NULL,
    reason text NOT NULL,
    started_at timestamptz NOT NULL,
    first_order bigint NOT NULL,
    state text NOT NULL,
    wave integer NOT NULL,
    next_at timestamptz,
    excused integer NOT NULL,
    why text NOT NULL,
    holding boolean NOT NULL,
    ended_at timestamptz,
    forgotten boolean NOT NULL
);

CREATE TABLE rollout_targets (
    id bigint PRIMARY KEY,
    rollout_id bigint NOT NULL,
    site_id bigint NOT NULL,
    branch text NOT NULL,
    commit text NOT NULL,
    wave integer NOT NULL,
    state text NOT NULL,
    build_id bigint,
    touched boolean NOT NULL,
    earlier_commit text NOT NULL,
    note text NOT NULL,
    forgotten_at timestamptz
);
CREATE INDEX forgotten_targets ON rollout_targets (id) WHERE forgotten_at IS NOT NULL;
