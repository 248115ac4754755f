-- Lockstep's bookkeeping. A worker runs this through Flyway; it can also be run by hand.

-- CREATE SCHEMA IF NOT EXISTS would ask for a right even where the schema is there.
DO $$
BEGIN
  IF to_regnamespace('lockstep') IS NULL THEN
    CREATE SCHEMA lockstep;
  END IF;
END
$$;

CREATE TABLE lockstep.pipelines (
  name text PRIMARY KEY,
  id   text NOT NULL
);

-- Every record below next_offset has been applied, and no other.
CREATE TABLE lockstep.processed_offsets (
  pipeline     text        NOT NULL,
  topic        text        NOT NULL,
  partition    integer     NOT NULL,
  next_offset  bigint      NOT NULL,
  topic_id     text        NOT NULL,
  generation   bigint      NOT NULL DEFAULT 0,
  leader_epoch integer     NOT NULL DEFAULT -1,
  target_table text,
  bad_run      bigint      NOT NULL DEFAULT 0,
  hold_reason  text,
  hold_message text,
  updated_at   timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (pipeline, topic, partition)
) WITH (fillfactor = 50); -- Room for each batch's update to stay on its page.

-- How each generation of a position began. The first has no from_offset.
CREATE TABLE lockstep.offset_moves (
  pipeline    text        NOT NULL,
  topic       text        NOT NULL,
  partition   integer     NOT NULL,
  generation  bigint      NOT NULL,
  topic_id    text        NOT NULL,
  from_offset bigint,
  to_offset   bigint      NOT NULL,
  moved_at    timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (pipeline, topic, partition, generation)
);

-- headers is [{"name": text, "value": base64 or null}, ...]. It is json because jsonb cannot hold
-- every name. record_timestamp is Kafka's: milliseconds since 1970, or -1.
CREATE TABLE lockstep.dead_letters (
  pipeline         text        NOT NULL,
  topic            text        NOT NULL,
  partition        integer     NOT NULL,
  record_offset    bigint      NOT NULL,
  key              bytea,
  value            bytea,
  headers          json        NOT NULL,
  error            text        NOT NULL,
  record_timestamp bigint      NOT NULL,
  set_aside_at     timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (pipeline, topic, partition, record_offset)
);

-- What became of records that were once dead letters.
CREATE TABLE lockstep.settled_letters (
  pipeline      text        NOT NULL,
  topic         text        NOT NULL,
  partition     integer     NOT NULL,
  record_offset bigint      NOT NULL,
  how           text        NOT NULL CHECK (how IN ('replayed', 'dropped')),
  settled_at    timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (pipeline, topic, partition, record_offset)
);

-- Workers read this rather than Flyway's history, which a run by hand does not write.
CREATE TABLE lockstep.schema_version (
  version integer PRIMARY KEY
);
INSERT INTO lockstep.schema_version VALUES (1);
