-- A submitter's token may list, retry and cancel the builds that serve only its own requests.
ALTER TABLE builds ADD submitter_id bigint NOT NULL DEFAULT 0;
CREATE INDEX submitted_builds ON builds (submitter_id, id) WHERE submitter_id <> 0 AND finished_at IS NOT NULL;

ALTER TABLE tokens ADD retries boolean NOT NULL DEFAULT false;
ALTER TABLE backends ADD is_default boolean NOT NULL DEFAULT false;
