-- name: deliveries_of_branches
SELECT d.* FROM unnest($1::bigint[], $2::text[]) AS wanted (site, name), LATERAL (
    SELECT {deliveries} FROM deliveries
    WHERE site_id = wanted.site AND branch = wanted.name AND verdict <> 'ignored' ORDER BY id DESC LIMIT 200) d;

-- name: deliveries_latest
SELECT {deliveries} FROM deliveries ORDER BY id DESC LIMIT $1;

-- name: deliveries_prune
DELETE FROM deliveries WHERE id IN (
    SELECT id FROM (SELECT id, at FROM deliveries ORDER BY id LIMIT 5000) oldest
    WHERE at < $1 AND id < (SELECT max(id) FROM deliveries));
