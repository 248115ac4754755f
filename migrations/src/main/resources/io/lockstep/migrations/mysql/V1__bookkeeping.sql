-- Lockstep's bookkeeping. A worker runs this through Flyway; it can also be run by hand.
-- Each statement commits, so each can be repeated after a run that was cut short.
-- The collation is binary because Kafka tells names apart by their case. Times are in UTC.

CREATE TABLE IF NOT EXISTS lockstep_pipelines (
    name varchar(255) NOT NULL PRIMARY KEY,
    id   varchar(64)  NOT NULL
) ENGINE = InnoDB, ROW_FORMAT = DYNAMIC, CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- Every record below next_offset has been applied, and no other.
CREATE TABLE IF NOT EXISTS lockstep_processed_offsets (
    pipeline     varchar(255) NOT NULL,
    topic        varchar(255) NOT NULL,
    `partition`  int          NOT NULL,
    next_offset  bigint       NOT NULL,
    topic_id     varchar(64)  NOT NULL,
    generation   bigint       NOT NULL DEFAULT 0,
    leader_epoch int          NOT NULL DEFAULT -1,
    target_table text,
    bad_run      bigint       NOT NULL DEFAULT 0,
    hold_reason  varchar(64),
    hold_message text,
    updated_at   datetime(6)  NOT NULL DEFAULT CURRENT_TIMESTAMP(6),
    PRIMARY KEY (pipeline, topic, `partition`)
) ENGINE = InnoDB, ROW_FORMAT = DYNAMIC, CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- How each generation of a position began. The first has no from_offset.
CREATE TABLE IF NOT EXISTS lockstep_offset_moves (
    pipeline    varchar(255) NOT NULL,
    topic       varchar(255) NOT NULL,
    `partition` int          NOT NULL,
    generation  bigint       NOT NULL,
    topic_id    varchar(64)  NOT NULL,
    from_offset bigint,
    to_offset   bigint       NOT NULL,
    moved_at    datetime(6)  NOT NULL DEFAULT CURRENT_TIMESTAMP(6),
    PRIMARY KEY (pipeline, topic, `partition`, generation)
) ENGINE = InnoDB, ROW_FORMAT = DYNAMIC, CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- headers is JSON: [{"name": text, "value": base64 or null}, ...].
-- record_timestamp is Kafka's: milliseconds since 1970, or -1.
CREATE TABLE IF NOT EXISTS lockstep_dead_letters (
    pipeline         varchar(255) NOT NULL,
    topic            varchar(255) NOT NULL,
    `partition`      int          NOT NULL,
    record_offset    bigint       NOT NULL,
    `key`            longblob,
    `value`          longblob,
    headers          longtext     NOT NULL,
    error            text         NOT NULL,
    record_timestamp bigint       NOT NULL,
    set_aside_at     datetime(6)  NOT NULL DEFAULT CURRENT_TIMESTAMP(6),
    PRIMARY KEY (pipeline, topic, `partition`, record_offset)
) ENGINE = InnoDB, ROW_FORMAT = DYNAMIC, CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- What became of records that were once dead letters.
CREATE TABLE IF NOT EXISTS lockstep_settled_letters (
    pipeline      varchar(255)                NOT NULL,
    topic         varchar(255)                NOT NULL,
    `partition`   int                         NOT NULL,
    record_offset bigint                      NOT NULL,
    how           enum('replayed', 'dropped') NOT NULL,
    settled_at    datetime(6)                 NOT NULL DEFAULT CURRENT_TIMESTAMP(6),
    PRIMARY KEY (pipeline, topic, `partition`, record_offset)
) ENGINE = InnoDB, ROW_FORMAT = DYNAMIC, CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- Workers read this rather than Flyway's history, which a run by hand does not write.
CREATE TABLE IF NOT EXISTS lockstep_schema_version (
    version int NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

INSERT INTO lockstep_schema_version
SELECT 1 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM lockstep_schema_version);
