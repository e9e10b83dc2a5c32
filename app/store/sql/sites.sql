-- name: sites_retired
SELECT {sites} FROM sites
WHERE retired AND (id = ANY ($1::bigint[]) OR lower(name COLLATE "C") = ANY (ARRAY (SELECT jsonb_array_elements_text($2::jsonb))));

-- name: instances_by_id
SELECT {instances} FROM instances WHERE id = ANY ($1::bigint[]);

-- name: site_names
SELECT id, name FROM sites WHERE id = ANY ($1::bigint[]);

-- name: site_retired_named
SELECT max(id) FROM sites WHERE retired AND lower(name COLLATE "C") = $1;

-- name: instances_removed
SELECT {instances}, (SELECT name FROM sites WHERE id = i.id), (SELECT name FROM apps WHERE id = i.app_id)
FROM instances i WHERE status = 'removed' ORDER BY id;
