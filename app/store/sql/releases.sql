-- name: releases_prune
-- A row stays until every reader has seen it go. The newest row of each table stays for good, as the next id follows from it.
WITH branches AS (
    DELETE FROM environments WHERE id IN (SELECT id FROM environments WHERE forgotten_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM environments)
), heads AS (
    DELETE FROM branch_heads WHERE id IN (SELECT id FROM branch_heads WHERE forgotten_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM branch_heads)
), old_commits AS (
    DELETE FROM commits WHERE id IN (SELECT id FROM commits WHERE forgotten_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM commits)
), judged AS (
    DELETE FROM assessments WHERE id IN (SELECT id FROM assessments WHERE ended_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM assessments)
), old_causes AS (
    DELETE FROM causes WHERE forgotten AND last_at < $1 AND id < (SELECT max(id) FROM causes)
), old_variables AS (
    DELETE FROM variables WHERE removed_at < $1 AND id < (SELECT max(id) FROM variables)
), old_proposals AS (
    DELETE FROM proposals WHERE ended_at < $1 AND id < (SELECT max(id) FROM proposals)
), just_closed AS (
    UPDATE pull_requests SET seen_closed_at = now() WHERE NOT open AND seen_closed_at IS NULL
), pulls AS (
    DELETE FROM pull_requests WHERE NOT open AND seen_closed_at < $1 AND id < (SELECT max(id) FROM pull_requests)
), targets AS (
    DELETE FROM rollout_targets WHERE id IN (SELECT id FROM rollout_targets WHERE forgotten_at < $1 ORDER BY id LIMIT 10000)
        AND id < (SELECT max(id) FROM rollout_targets)
)
DELETE FROM failure_runs WHERE is_over AND at < $1 AND id < (SELECT max(id) FROM failure_runs);
