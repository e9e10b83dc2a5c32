-- name: releases_prune
-- A row stays until every reader has seen it go. The newest row of each table stays for good, as the next id follows from it.
WITH branches AS (
    DELETE FROM site_branches WHERE id IN (SELECT id FROM site_branches WHERE forgotten_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM site_branches)
), heads AS (
    DELETE FROM branch_heads WHERE id IN (SELECT id FROM branch_heads WHERE forgotten_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM branch_heads)
), just_closed AS (
    UPDATE pull_requests SET seen_closed_at = now() WHERE NOT open AND seen_closed_at IS NULL
), pulls AS (
    DELETE FROM pull_requests WHERE NOT open AND seen_closed_at < $1 AND id < (SELECT max(id) FROM pull_requests)
), targets AS (
    DELETE FROM rollout_targets WHERE id IN (SELECT id FROM rollout_targets WHERE forgotten_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM rollout_targets)
)
DELETE FROM failure_runs WHERE is_over AND at < $1 AND id < (SELECT max(id) FROM failure_runs);
