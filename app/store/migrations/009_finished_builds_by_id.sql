-- Without it, a list of the latest finished builds first reads past every build that waits.
CREATE INDEX finished_builds_by_id ON builds (id) WHERE finished_at IS NOT NULL;
