ALTER TABLE sites ADD root text NOT NULL DEFAULT '', ADD paths jsonb NOT NULL DEFAULT '[]';
ALTER TABLE apps ADD root text NOT NULL DEFAULT '', ADD paths jsonb NOT NULL DEFAULT '[]';
ALTER TABLE backends
    ADD checks_out boolean NOT NULL DEFAULT false,
    ADD keeps integer NOT NULL DEFAULT 0,
    ADD variables jsonb NOT NULL DEFAULT '[]';
ALTER TABLE builds
    ADD only_pushed boolean NOT NULL DEFAULT false,
    ADD inputs integer NOT NULL DEFAULT 0,
    ADD kept_key text NOT NULL DEFAULT '',
    ADD compared_with text NOT NULL DEFAULT '';
ALTER TABLE environments ADD live_inputs integer NOT NULL DEFAULT 0, ADD kept text NOT NULL DEFAULT '';
ALTER TABLE rollouts ADD only_rebuilds boolean NOT NULL DEFAULT false;

-- A secret's value is a sealed box of libsodium, in base64, and sealed_to is then the public key.
CREATE TABLE variables (
    id bigint PRIMARY KEY,
    owner_kind text NOT NULL,
    owner_id bigint NOT NULL,
    team text NOT NULL,
    name text NOT NULL,
    branches text NOT NULL,
    value text NOT NULL,
    sealed_to text NOT NULL,
    digest integer NOT NULL,
    set_by text NOT NULL,
    set_at timestamptz NOT NULL,
    removed_at timestamptz
);

CREATE TABLE sealing_keys (
    id bigint PRIMARY KEY,
    public_key text NOT NULL,
    held boolean NOT NULL
);
