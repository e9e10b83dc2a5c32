-- name: builds_during
SELECT {builds} FROM builds
WHERE finished_at >= $1 AND finished_at < $2::timestamptz + interval '2 days' AND requested_at < $2
ORDER BY finished_at DESC LIMIT $3;

-- name: usage
SELECT s.name, source, builds, failed, (date_part('epoch', ran) * 1000)::bigint, (date_part('epoch', waited) * 1000)::bigint,
    (date_part('epoch', longest) * 1000)::bigint, s.id, s.team,
       (SELECT apps.name FROM instances JOIN apps ON apps.id = app_id WHERE s.retired AND instances.id = s.id)
FROM (SELECT site_id, source, count(*) AS builds, count(*) FILTER (WHERE state = 'error') AS failed,
          sum(finished_at - started_at) AS ran, sum(started_at - requested_at) AS waited, max(started_at - requested_at) AS longest
      FROM builds WHERE finished_at >= $1 AND finished_at <= $2 AND started_at IS NOT NULL GROUP BY site_id, source) used
JOIN sites s ON s.id = site_id;

-- name: time_shares
SELECT date_bin($3::bigint * interval '1 ms', finished_at, $1), coalesce(number, 0),
    (date_part('epoch', sum(finished_at - started_at)) * 1000)::bigint
FROM builds LEFT JOIN unnest($4::bigint[], $5::integer[]) chosen (site_id, number) USING (site_id)
WHERE finished_at >= $1 AND finished_at < $2 AND started_at IS NOT NULL GROUP BY 1, 2;

-- name: load_steps
-- What happened before the span counts as happening at its start.
WITH involved AS (
    SELECT requested_at, started_at, finished_at FROM builds WHERE (finished_at >= $1 OR finished_at IS NULL) AND requested_at <= $2
), changes AS (
    SELECT greatest(at, $1) AS at, sum(running) AS running, sum(waiting) AS waiting
    FROM (SELECT change.* FROM involved, LATERAL (VALUES
              (requested_at, 0, 1), (coalesce(started_at, finished_at), 0, -1), (started_at, 1, 0),
              (CASE WHEN started_at IS NOT NULL THEN finished_at END, -1, 0)) change (at, running, waiting)
          UNION ALL SELECT $1, 0, 0) each
    WHERE at <= $2 GROUP BY 1
), levels AS (
    SELECT at, sum(running) OVER (ORDER BY at) AS running, sum(waiting) OVER (ORDER BY at) AS waiting FROM changes
)
SELECT date_bin($3::bigint * interval '1 ms', at, $1), max(running), max(waiting),
    (array_agg(running ORDER BY at DESC))[1], (array_agg(waiting ORDER BY at DESC))[1]
FROM levels GROUP BY 1 ORDER BY 1;

-- name: site_waits
WITH waits AS (
    SELECT site_id, requested_at, least(coalesce(started_at, finished_at), $2) - requested_at AS waited
    FROM builds
    WHERE (finished_at >= $1 OR finished_at IS NULL) AND requested_at <= $2 AND coalesce(started_at, finished_at, $2) >= $1
        AND NOT $3::jsonb ? source
)
SELECT name, count(*), (date_part('epoch', max(waited)) * 1000)::bigint, (array_agg(requested_at ORDER BY waited DESC))[1]
FROM waits JOIN sites ON id = site_id WHERE waited >= interval '1 s' GROUP BY name ORDER BY 3 DESC, name;

-- name: alerts_during
SELECT {alerts} FROM alerts
WHERE raised_at IS NOT NULL AND since <= $2 AND coalesce(clear_since, ended_at, $2) >= $1 ORDER BY since, id;

-- name: trend_steps
SELECT date_bin($3::bigint * interval '1 ms', finished_at, 'epoch'), count(*), count(*) FILTER (WHERE state = 'error'),
       count(*) FILTER (WHERE state = 'success' AND action = 'deploy'),
       (date_part('epoch', sum(finished_at - started_at)) * 1000)::bigint,
       count(*) FILTER (WHERE source = 'push' AND state = 'success' AND action = 'deploy'),
       coalesce(date_part('epoch', sum(finished_at - requested_at)
                    FILTER (WHERE source = 'push' AND state = 'success' AND action = 'deploy')) * 1000, 0)::bigint
FROM builds WHERE finished_at >= $1 AND finished_at <= $2 AND started_at IS NOT NULL
GROUP BY 1 ORDER BY 1;
