-- name: deliveries_of_branches
SELECT {deliveries} FROM deliveries WHERE id = ANY (ARRAY (
    SELECT d.id FROM unnest($1::bigint[], $2::text[], $3::text[]) AS wanted (owner, name, hash), LATERAL (
        (SELECT id FROM deliveries WHERE repository_id = wanted.owner AND branch = wanted.name ORDER BY id DESC LIMIT 200)
        UNION
        (SELECT id FROM deliveries
         WHERE repository_id = wanted.owner AND after_commit = wanted.hash AND branch = wanted.name LIMIT 200)) d));

-- name: deliveries_latest
SELECT {deliveries} FROM deliveries
WHERE ($2::bigint IS NULL OR repository_id = $2)
  AND ($3 = '' OR strpos(lower(concat_ws(' ', forge, repository, branch, after_commit, verdict, result) COLLATE "C"), $3) > 0)
ORDER BY id DESC LIMIT $1;

-- name: deliveries_prune
DELETE FROM deliveries WHERE id IN (
    SELECT id FROM (SELECT id, at FROM deliveries ORDER BY id LIMIT 5000) oldest
    WHERE at < $1 AND id < (SELECT max(id) FROM deliveries));

-- name: commit_statuses_prune
DELETE FROM commit_statuses
WHERE delivered AND state NOT IN ('waiting', 'running') AND at < $1 AND id < (SELECT max(id) FROM commit_statuses);
