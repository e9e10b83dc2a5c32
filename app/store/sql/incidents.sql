-- name: failures_since
-- Those by which a site still fails are taken however old they are, if their cause has spread.
SELECT b.id, site_id, name, branch, coalesce(nullif(commit, ''), nullif(built_commit, ''), head_at_start), b.backend, inputs,
       started_at, finished_at, cause_id, message
FROM builds b JOIN sites ON sites.id = site_id
WHERE b.id = ANY (ARRAY (
    (SELECT id FROM builds WHERE cause_id <> 0 AND finished_at >= $1 ORDER BY finished_at DESC LIMIT $2)
    UNION ALL
    SELECT failed_build FROM environments e JOIN causes c ON c.id = cause_id
    WHERE cause_id <> 0 AND forgotten_at IS NULL AND wish <> 'gone' AND jsonb_array_length(burst_sites) >= $3
      AND failed_build >= burst_build))
ORDER BY finished_at, b.id;

-- name: successes_within
SELECT id, site_id, '', branch, coalesce(nullif(commit, ''), nullif(built_commit, ''), head_at_start), backend, inputs,
       started_at, finished_at, span.cause, ''
FROM unnest($1::bigint[], $2::timestamptz[], $3::timestamptz[]) span (cause, first, last), LATERAL (
    SELECT * FROM builds WHERE finished_at >= first AND finished_at <= last AND state = 'success' AND kept_key = ''
    ORDER BY finished_at DESC LIMIT 300) succeeded;

-- name: last_successful_log
SELECT build_id, l.attempt
FROM (SELECT * FROM builds WHERE site_id = $1 AND id < $3 AND finished_at IS NOT NULL ORDER BY id DESC LIMIT 1000) b
JOIN logs l ON build_id = b.id AND l.attempt = b.attempt
WHERE branch = $2 AND action = $4 AND state = 'success' AND kept_key = ''
ORDER BY b.id DESC LIMIT 1;

-- name: requests_of_commit
SELECT {requests} FROM requests
WHERE commit <> '' AND lower(left(commit, 7)) = left($1, 7) AND (starts_with(lower(commit), $1) OR starts_with($1, lower(commit)))
ORDER BY id DESC LIMIT $2;

-- name: deliveries_of_commit
SELECT {deliveries} FROM deliveries
WHERE after_commit <> '' AND lower(left(after_commit, 7)) = left($1, 7)
  AND (starts_with(lower(after_commit), $1) OR starts_with($1, lower(after_commit)))
ORDER BY id DESC LIMIT 200;

-- name: deliveries_refused
SELECT {deliveries} FROM deliveries WHERE verdict = 'refused' AND at > now() - interval '1 day' ORDER BY id DESC LIMIT 1;

-- name: notes_since
SELECT {audit} FROM audit WHERE action = 'note' AND at >= $1 ORDER BY id DESC LIMIT $2;

-- name: changes_by_people
SELECT {audit} FROM audit WHERE at >= $1 AND via <> 'scheduler' ORDER BY at DESC, id DESC LIMIT $2;

-- name: troubles_at_a_glance
-- It must read any version of the schema, because a glance at another installation upgrades nothing.
SELECT (SELECT lease_expires_at > clock_timestamp() FROM headgate.head), count(*),
       split_part((array_agg(text ORDER BY id))[1], ' Its log says: ', 1),
       EXISTS (SELECT FROM headgate.controls WHERE kind IN ('pause', 'drain') AND scope_kind = 'all' AND ended_at IS NULL
               AND coalesce(expires_at > now(), true))
FROM headgate.alerts a
WHERE ended_at IS NULL AND raised_at IS NOT NULL AND clear_since IS NULL AND trouble <> 'no_scheduler'
  AND coalesce((to_jsonb(a) ->> 'snoozed_until')::timestamptz, 'epoch') < now();
