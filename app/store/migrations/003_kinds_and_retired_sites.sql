-- This version also has the token role 'admin'.

ALTER TABLE builds ADD backend_kind text NOT NULL DEFAULT '';
UPDATE builds SET backend_kind = backends.kind FROM backends
WHERE finished_at IS NULL AND started_at IS NOT NULL AND backends.name = builds.backend;

ALTER TABLE sites ADD retired boolean NOT NULL DEFAULT false;
UPDATE sites SET retired = true WHERE removed AND id NOT IN (SELECT site_id FROM builds WHERE finished_at IS NULL);

-- A pass names new instances without knowing the retired sites, so it may choose one of their names.
DROP INDEX sites_by_name;
CREATE UNIQUE INDEX sites_by_name ON sites (lower(name COLLATE "C")) WHERE NOT retired;
CREATE INDEX retired_sites_by_name ON sites (lower(name COLLATE "C")) WHERE retired;
