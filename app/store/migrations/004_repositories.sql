-- This version also has the action 'teardown', the source 'bulk-push', and the troubles 'forge' and 'unmatched_push'.

ALTER TABLE sites
    ADD platform_name text NOT NULL DEFAULT '',
    ADD repository text NOT NULL DEFAULT '',
    ADD follow boolean,
    ADD followed_since timestamptz NOT NULL DEFAULT 'epoch',
    ADD pushes boolean NOT NULL DEFAULT true,
    ADD production text NOT NULL DEFAULT '',
    ADD standby text NOT NULL DEFAULT '',
    ADD previews boolean NOT NULL DEFAULT false,
    ADD preview_titles text NOT NULL DEFAULT '',
    ADD teardown jsonb NOT NULL DEFAULT '[]',
    ADD skip_markers jsonb NOT NULL DEFAULT '[]';

ALTER TABLE apps ADD repository text NOT NULL DEFAULT '', ADD pushes boolean NOT NULL DEFAULT false;
-- An instance that has been building pushes under its own name goes on doing so.
UPDATE apps SET pushes = true
WHERE id IN (SELECT app_id FROM instances WHERE id IN (SELECT site_id FROM deliveries WHERE verdict = 'built'));

ALTER TABLE backends ADD watching boolean NOT NULL DEFAULT false;
ALTER TABLE builds ADD step text NOT NULL DEFAULT '', ADD link text NOT NULL DEFAULT '';

CREATE TABLE forges (
    id bigint PRIMARY KEY,
    name text NOT NULL UNIQUE,
    kind text NOT NULL,
    host text NOT NULL,
    takes_statuses boolean NOT NULL,
    fault text NOT NULL,
    remark text NOT NULL,
    configured boolean NOT NULL
);

CREATE TABLE repositories (
    id bigint PRIMARY KEY,
    key text NOT NULL,
    forge_kind text NOT NULL DEFAULT '',
    host text NOT NULL DEFAULT '',
    forge_id text NOT NULL DEFAULT '',
    default_branch text NOT NULL DEFAULT '',
    heads jsonb NOT NULL DEFAULT '{}',
    first_look_at timestamptz,
    doubts integer NOT NULL DEFAULT 0
);

-- Until now a repository was the site of its name. The column site_id stays for the deliveries from then.
ALTER TABLE deliveries
    ADD repository_id bigint,
    ADD sites jsonb NOT NULL DEFAULT '[]',
    ADD polled boolean NOT NULL DEFAULT false,
    ADD changed_at timestamptz;
INSERT INTO repositories (id, key)
SELECT id, lower(name COLLATE "C") FROM sites WHERE id IN (SELECT site_id FROM deliveries);
UPDATE deliveries d SET repository_id = s.id, sites = jsonb_build_array(s.name)
FROM sites s WHERE s.id = d.site_id AND d.verdict <> 'ignored';
DROP INDEX deliveries_by_branch;
CREATE INDEX deliveries_by_branch ON deliveries (repository_id, branch, id) WHERE repository_id IS NOT NULL;
CREATE INDEX deliveries_by_commit ON deliveries (repository_id, after_commit) WHERE repository_id IS NOT NULL;

CREATE TABLE pull_requests (
    id bigint PRIMARY KEY,
    repository_id bigint NOT NULL,
    number integer NOT NULL,
    title text NOT NULL,
    head_branch text NOT NULL,
    head_commit text NOT NULL,
    base_branch text NOT NULL,
    base_commit text NOT NULL,
    open boolean NOT NULL
);

CREATE TABLE commit_statuses (
    id bigint PRIMARY KEY,
    site_id bigint NOT NULL,
    build_id bigint NOT NULL,
    forge text NOT NULL,
    repository text NOT NULL,
    context text NOT NULL,
    branch text NOT NULL,
    commit text NOT NULL,
    state text NOT NULL,
    text text NOT NULL,
    link text NOT NULL,
    at timestamptz NOT NULL,
    revision integer NOT NULL,
    delivered boolean NOT NULL
);
