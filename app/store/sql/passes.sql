-- name: pass_runs_latest
SELECT {pass_runs} FROM pass_runs
WHERE $1 OR chosen <> '[]' OR actor <> 'scheduler' OR (pass = 'redeploy' AND left_out <> '[]')
ORDER BY id DESC LIMIT $2;

-- name: pass_runs_prune
DELETE FROM pass_runs WHERE id IN (
    SELECT id FROM (SELECT id, at FROM pass_runs ORDER BY id LIMIT 1000) oldest
    WHERE at < $1 AND id < (SELECT max(id) FROM pass_runs));
