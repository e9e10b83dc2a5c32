-- This version also has the limits 'log_storage' and 'keep_builds'.

ALTER TABLE tokens ADD reads_logs boolean NOT NULL DEFAULT false;

CREATE TABLE logs (
    build_id bigint,
    attempt integer,
    length bigint NOT NULL DEFAULT 0,
    received bigint NOT NULL DEFAULT 0, -- Of a log that is posted: its bytes before secrets were hidden.
    stored bigint NOT NULL DEFAULT 0, -- The room that its pieces take.
    begun_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (build_id, attempt)
) WITH (fillfactor = 70);
CREATE INDEX logs_by_age ON logs (begun_at);

CREATE TABLE log_pieces (
    build_id bigint,
    attempt integer,
    ends_at bigint,
    length integer NOT NULL,
    data bytea NOT NULL, -- The length as four bytes, and then zlib.
    PRIMARY KEY (build_id, attempt, ends_at),
    FOREIGN KEY (build_id, attempt) REFERENCES logs ON DELETE CASCADE
);
ALTER TABLE log_pieces ALTER data SET STORAGE EXTERNAL;
