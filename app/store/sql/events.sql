-- name: events_after
SELECT {event_batches} FROM event_batches WHERE id > $1 AND id <= $1 + 2000 + (
    SELECT coalesce(min(id) - $1, 0) FROM event_batches WHERE id > $1) ORDER BY id;

-- name: events_prune
-- The newest row stays, as the next event's number follows from it.
DELETE FROM event_batches WHERE id IN (SELECT id FROM event_batches ORDER BY id LIMIT 20000) AND at < $1
    AND id < (SELECT max(id) FROM event_batches) AND id <= ALL (SELECT done_to FROM destinations WHERE removed_at IS NULL);
