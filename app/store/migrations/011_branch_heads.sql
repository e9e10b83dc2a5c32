-- A row for each head, so that a push writes one, however many branches its repository has.
CREATE TABLE branch_heads (
    id bigint PRIMARY KEY,
    repository_id bigint NOT NULL,
    branch text NOT NULL,
    commit text NOT NULL,
    forgotten_at timestamptz
) WITH (fillfactor = 80);
CREATE INDEX forgotten_heads ON branch_heads (id) WHERE forgotten_at IS NOT NULL;
INSERT INTO branch_heads
SELECT row_number() OVER (ORDER BY id, head.key), id, head.key, head.value FROM repositories, jsonb_each_text(heads) head;

-- A bare name that was followed belonged to the only forge. It stays there when another is added.
ALTER TABLE repositories DROP heads, ADD forge text NOT NULL DEFAULT '';
UPDATE repositories SET forge = (SELECT min(name) FROM forges WHERE configured)
WHERE first_look_at IS NOT NULL AND (SELECT count(*) FROM forges WHERE configured) = 1;

ALTER TABLE sites ADD repository_url text NOT NULL DEFAULT '';
ALTER TABLE builds ADD front_in_team boolean NOT NULL DEFAULT false;

-- The audit log is kept for good, and the controls that it names are not.
ALTER TABLE audit DROP CONSTRAINT audit_control_id_fkey;
CREATE INDEX ended_controls ON controls (ended_at) WHERE ended_at IS NOT NULL;
ALTER TABLE pull_requests ADD seen_closed_at timestamptz;
CREATE INDEX closed_pull_requests ON pull_requests (id) WHERE NOT open;
