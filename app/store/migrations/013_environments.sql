-- This version also has the verdict 'held' of deliveries, the state 'held' of rollouts' targets, and the trouble 'teardown'.
ALTER TABLE builds ADD keeps_live boolean NOT NULL DEFAULT false, ADD displaced boolean NOT NULL DEFAULT false;
ALTER TABLE rollouts ADD only_reverts boolean NOT NULL DEFAULT false, ADD waits_for jsonb NOT NULL DEFAULT '[]';
-- With no epoch, the first look at a repository's pull requests only records them.
ALTER TABLE repositories ADD pulls_epoch bigint, ADD commits_kept integer NOT NULL DEFAULT 0;
ALTER TABLE pull_requests ADD from_fork boolean NOT NULL DEFAULT false, ADD changed_at timestamptz NOT NULL DEFAULT 'epoch';

CREATE TABLE commits (
    id bigint PRIMARY KEY,
    repository_id bigint NOT NULL,
    hash text NOT NULL,
    subject text NOT NULL,
    author text NOT NULL,
    link text NOT NULL,
    markers jsonb NOT NULL,
    marked_from text NOT NULL,
    forgotten_at timestamptz
);
CREATE INDEX commits_by_repository ON commits (repository_id);
CREATE INDEX forgotten_commits ON commits (id) WHERE forgotten_at IS NOT NULL;

-- Lists of commits have a space between their items. `deployments` has a line for each, newest first:
-- its build, its time in milliseconds, 1 for a rebuild of an unknown commit or else 0, and its commit.
ALTER TABLE site_branches RENAME TO environments;
ALTER TABLE environments
    ADD preview boolean NOT NULL DEFAULT false,
    ADD touched boolean NOT NULL DEFAULT true,
    ADD wish text NOT NULL DEFAULT 'nothing',
    ADD fate text NOT NULL DEFAULT 'met',
    ADD wanted_by text NOT NULL DEFAULT 'manual',
    ADD wanted_commit text NOT NULL DEFAULT '',
    ADD wanted_order bigint NOT NULL DEFAULT 0,
    ADD skipped_commit text NOT NULL DEFAULT '',
    ADD deployments text NOT NULL DEFAULT '',
    ADD rejected text NOT NULL DEFAULT '',
    ADD half_deployed bigint NOT NULL DEFAULT 0,
    ADD half_deployed_commit text NOT NULL DEFAULT '',
    ADD status_commits text NOT NULL DEFAULT '',
    ADD failed_teardowns integer NOT NULL DEFAULT 0,
    ADD retry_at timestamptz;

-- A preview whose first build has not ended, and a teardown that has not, had no row.
INSERT INTO environments (id, site_id, name, live_commit, live_order, earlier_commit, results, last_build, error, touched)
SELECT (SELECT coalesce(max(id), 0) FROM environments) + row_number() OVER (ORDER BY site_id, branch), site_id, branch, '', 0, '', '', 0, '',
       bool_or(started_at IS NOT NULL OR action = 'teardown')
FROM builds b
WHERE finished_at IS NULL AND (action = 'teardown' OR (action = 'deploy' AND branch ~ '^pr-[0-9]+$'))
  AND NOT EXISTS (SELECT FROM environments e WHERE e.site_id = b.site_id AND e.name = b.branch AND e.forgotten_at IS NULL)
GROUP BY site_id, branch;

-- What was live before the live commit, since the last teardown.
WITH published AS (
    SELECT e.id AS environment, b.id, b.finished_at, e.live_since, e.live_build,
           CASE WHEN built_commit <> '' THEN built_commit WHEN commit ~ '^[0-9a-fA-F]+$' THEN commit ELSE head_at_start END AS deployed,
           commit = '' AND source IN ('site-created', 'site-updated', 'domain', 'claim', 'redeploy', 'prewarm', 'nightly') AS rebuilds,
           count(*) FILTER (WHERE action = 'teardown') OVER (PARTITION BY e.id ORDER BY b.finished_at DESC, b.id DESC) AS teardowns_since
    FROM builds b JOIN environments e ON e.site_id = b.site_id AND e.name = b.branch
    WHERE (state = 'success' OR wrong_commit) AND action <> 'remove' AND e.forgotten_at IS NULL
), earlier AS (
    SELECT *, lag(deployed) OVER (PARTITION BY environment ORDER BY finished_at, id) AS before FROM published
    WHERE teardowns_since = 0 AND (finished_at, id) < (live_since, live_build) AND NOT (rebuilds AND deployed = '')
), lines AS (
    SELECT environment, string_agg(E'\n' || concat_ws(' ', id, (date_part('epoch', finished_at) * 1000)::bigint, 0, deployed), '' ORDER BY back) AS text
    FROM (SELECT *, row_number() OVER (PARTITION BY environment ORDER BY finished_at DESC, id DESC) AS back
          FROM earlier WHERE deployed = '' OR deployed IS DISTINCT FROM before) changes
    WHERE back < 20 GROUP BY environment
), rebuilt AS (
    SELECT environment FROM published WHERE id = live_build AND rebuilds AND deployed = ''
), whole AS (
    SELECT e.id, coalesce(lines.text, CASE WHEN e.earlier_commit <> '' THEN E'\n0 0 0 ' || e.earlier_commit END) AS rest,
           rebuilt.environment IS NOT NULL AS rebuilt
    FROM environments e LEFT JOIN lines ON lines.environment = e.id LEFT JOIN rebuilt ON rebuilt.environment = e.id
    WHERE e.live_build IS NOT NULL OR e.live_commit <> ''
)
UPDATE environments e
SET deployments = concat_ws(' ', coalesce(live_build, 0), coalesce((date_part('epoch', live_since) * 1000)::bigint, 0),
                            (rebuilt AND rest IS NOT NULL)::integer, live_commit) || coalesce(rest, '')
FROM whole WHERE whole.id = e.id;

-- What was live when a rollback or a revert was asked for is rejected, unless it has been deployed since.
WITH left_behind AS (
    SELECT DISTINCT back.site_id, back.branch, was.deployed, max(back.id) OVER (PARTITION BY back.site_id, back.branch, was.deployed) AS by_build
    FROM builds back, LATERAL (
        SELECT deployed FROM builds b,
            LATERAL (SELECT CASE WHEN built_commit <> '' THEN built_commit WHEN commit ~ '^[0-9a-fA-F]+$' THEN commit ELSE head_at_start END) c (deployed)
        WHERE b.site_id = back.site_id AND b.branch = back.branch AND b.id < back.id AND b.finished_at IS NOT NULL
          AND b.state = 'success' AND deployed <> '' ORDER BY b.id DESC LIMIT 1) was
    WHERE back.source IN ('rollback', 'revert') AND back.state <> 'skipped' AND was.deployed <> back.commit
    UNION
    SELECT t.site_id, t.branch, CASE t.commit WHEN '' THEN r.commit ELSE t.commit END, t.build_id
    FROM rollout_targets t JOIN rollouts r ON r.id = t.rollout_id
    WHERE t.state IN ('reverting', 'reverted') AND t.forgotten_at IS NULL
)
UPDATE environments e SET rejected = lists.commits
FROM (SELECT site_id, branch, array_to_string((array_agg(DISTINCT deployed))[1:50], ' ') AS commits FROM left_behind l
      WHERE deployed <> '' AND NOT EXISTS (
          SELECT FROM builds b WHERE b.site_id = l.site_id AND b.branch = l.branch AND b.id > l.by_build
            AND (b.state = 'success' OR (b.finished_at IS NULL AND NOT b.parked)) AND l.deployed IN (b.commit, b.built_commit, b.head_at_start))
      GROUP BY site_id, branch) lists
WHERE e.site_id = lists.site_id AND e.name = lists.branch;

UPDATE environments e SET half_deployed = b.id, half_deployed_commit = CASE b.commit WHEN '' THEN b.head_at_start ELSE b.commit END
FROM builds b
WHERE b.id = e.last_build AND b.state <> 'success' AND NOT b.wrong_commit AND b.heard_at IS NOT NULL AND b.publishing IN ('unasked', 'granted')
  AND b.source IN ('push', 'bulk-push', 'manual', 'api', 'rollout') AND (b.commit = '' OR b.commit <> e.live_commit);

-- The newest request is what is wanted. Only an unfinished build leaves it owed, so that the upgrade starts none.
WITH newest AS (
    SELECT DISTINCT ON (e.id) e.id AS environment, b.action, b.commit, b.source, b.commit_order, b.state, b.finished_at, b.message,
           CASE WHEN b.commit <> '' THEN b.commit WHEN b.built_commit <> '' THEN b.built_commit ELSE b.head_at_start END AS wanted
    FROM builds b JOIN environments e ON e.site_id = b.site_id AND e.name = b.branch JOIN sites s ON s.id = e.site_id
    WHERE e.forgotten_at IS NULL AND b.state <> 'skipped' AND b.action IN ('deploy', 'teardown')
      AND (b.source IN ('push', 'bulk-push', 'manual', 'api') OR (b.source = 'rollout' AND b.started_at IS NOT NULL AND b.finished_at IS NOT NULL))
      -- Under a pin, a request with no commit got the pinned one.
      AND (b.source IN ('push', 'bulk-push') OR NOT EXISTS (
          SELECT FROM controls c WHERE c.kind = 'pin' AND c.ended_at IS NULL AND c.scope_name = s.name AND c.subject = b.branch
            AND c.commit = b.commit AND c.created_at <= b.requested_at))
    ORDER BY e.id, b.commit_order DESC, b.id DESC
), judged AS (
    SELECT e.id, n.action, n.commit, n.wanted, n.source, n.commit_order, CASE
        WHEN n.environment IS NOT NULL AND n.finished_at IS NULL THEN 'owed'
        WHEN n.action = 'teardown' THEN CASE WHEN n.state = 'success' THEN 'met' ELSE 'leftover' END
        WHEN n.wanted <> '' AND n.wanted = ANY (string_to_array(e.rejected, ' ')) THEN 'rejected'
        WHEN n.wanted <> '' AND n.wanted = e.live_commit THEN 'met'
        WHEN live.source IN ('rollback', 'revert') AND (n.environment IS NULL OR (n.state = 'success' AND n.finished_at < e.live_since)) THEN 'rejected'
        WHEN n.environment IS NULL OR n.state = 'success' OR n.message = 'Its branch was deleted.'
            OR (n.finished_at < e.live_since AND live.source NOT IN ('rollback', 'revert')) THEN 'met'
        WHEN n.state = 'error' THEN 'failed' ELSE 'cancelled' END AS fate
    FROM environments e LEFT JOIN newest n ON n.environment = e.id LEFT JOIN builds live ON live.id = e.live_build
    WHERE e.forgotten_at IS NULL
)
UPDATE environments e SET fate = j.fate, wanted_by = coalesce(j.source, 'manual'), wanted_order = coalesce(j.commit_order, 0),
    wish = CASE WHEN j.action = 'teardown' THEN CASE j.fate WHEN 'met' THEN 'nothing' ELSE 'gone' END
                WHEN j.commit <> '' AND (j.fate <> 'met' OR j.commit = e.live_commit) THEN 'commit' ELSE 'head' END,
    wanted_commit = CASE WHEN j.action = 'teardown' THEN '' WHEN j.fate = 'met' THEN e.live_commit
                         WHEN j.fate = 'owed' THEN j.commit ELSE coalesce(j.wanted, '') END
FROM judged j WHERE j.id = e.id;

-- An environment named pr-N is a preview, unless its repository has a branch of that name. One whose pull request
-- is closed is left over: it is listed, and torn down only when an operator says so.
WITH named AS (
    SELECT e.id,
           EXISTS (SELECT FROM pull_requests p WHERE p.repository_id = r.id AND p.open AND 'pr-' || p.number = e.name) AS open,
           EXISTS (SELECT FROM builds b WHERE b.site_id = e.site_id AND b.branch = e.name AND b.source IN ('push', 'bulk-push')) AS pushed
    FROM environments e JOIN sites s ON s.id = e.site_id
        LEFT JOIN instances i ON i.id = s.id LEFT JOIN apps a ON a.id = i.app_id
        JOIN repositories r ON r.key = lower(coalesce(nullif(s.repository, ''), nullif(a.repository, ''), nullif(s.platform_name, ''), s.name) COLLATE "C")
    WHERE e.name ~ '^pr-[0-9]+$' AND e.forgotten_at IS NULL AND e.name NOT IN (s.production, s.standby)
      AND NOT EXISTS (SELECT FROM branch_heads h WHERE h.repository_id = r.id AND h.branch = e.name AND h.forgotten_at IS NULL)
)
UPDATE environments e SET preview = true,
    wish = CASE WHEN open OR fate = 'owed' THEN wish ELSE 'gone' END,
    wanted_commit = CASE WHEN open OR fate = 'owed' THEN wanted_commit ELSE '' END,
    fate = CASE WHEN open OR fate = 'owed' THEN fate ELSE 'leftover' END
FROM named WHERE named.id = e.id AND (open OR pushed);

ALTER TABLE environments DROP live_commit, DROP live_build, DROP live_since, DROP earlier_commit;
