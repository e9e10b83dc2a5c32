-- name: audit_by_id
SELECT {audit} FROM audit WHERE id = ANY ($1::bigint[]);

-- name: controls_of_audit
SELECT {controls} FROM controls WHERE id IN (SELECT control_id FROM audit WHERE id = ANY ($1::bigint[]));

-- name: audit_page
SELECT {audit} FROM audit
WHERE ($1::timestamptz IS NULL OR at >= $1)
  AND ($2::timestamptz IS NULL OR at <= $2)
  AND ($3 = '' OR strpos(lower(concat_ws(' ', actor, action, scope_name, summary, reason) COLLATE "C"), $3) > 0)
  AND ($4::bigint IS NULL OR id < $4)
ORDER BY id DESC LIMIT $5;

-- name: controls_prune
DELETE FROM controls WHERE id IN (SELECT id FROM controls WHERE ended_at < $1 ORDER BY ended_at LIMIT 1000)
    AND id < (SELECT max(id) FROM controls);
