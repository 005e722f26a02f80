-- MySQL commits each of these by itself, so each must be safe to repeat after a crash.
-- Ids are VARBINARY because every collation ignores letter case or trailing spaces.

CREATE TABLE IF NOT EXISTS doorbuster_meta (
  singleton       TINYINT NOT NULL DEFAULT 1 PRIMARY KEY,
  schema_version  BIGINT NOT NULL,
  revision        BIGINT NOT NULL,
  denied_revision BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS doorbuster_sales (
  number   BIGINT NOT NULL PRIMARY KEY,
  id       VARBINARY(64) NOT NULL UNIQUE,
  seq      BIGINT NOT NULL,
  batch    BIGINT NOT NULL,
  stage    TINYINT NOT NULL,
  revision BIGINT NOT NULL,
  cursors  VARBINARY(4096) NOT NULL,
  summary  LONGTEXT NOT NULL,
  INDEX (revision)
) ENGINE = InnoDB CHARACTER SET utf8mb4;

CREATE TABLE IF NOT EXISTS doorbuster_stock (
  sale_number BIGINT NOT NULL,
  item        INT NOT NULL,
  sku         VARBINARY(64) NOT NULL,
  total       BIGINT NOT NULL,
  available   BIGINT NOT NULL,
  held        BIGINT NOT NULL,
  sold        BIGINT NOT NULL,
  PRIMARY KEY (sale_number, item),
  CHECK (available >= 0 AND held >= 0 AND sold >= 0 AND total = available + held + sold)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS doorbuster_orders (
  sale_number   BIGINT NOT NULL,
  seq           BIGINT NOT NULL,
  id            VARBINARY(26) NOT NULL,
  buyer         VARBINARY(128) NOT NULL,
  sku           VARBINARY(64) NOT NULL,
  quantity      BIGINT NOT NULL,
  amount        BIGINT NOT NULL,
  status        VARCHAR(16) NOT NULL,
  restocked     TINYINT NOT NULL,
  created_at_ms BIGINT NOT NULL,
  expires_at_ms BIGINT NOT NULL,
  payments      TEXT NOT NULL,
  PRIMARY KEY (sale_number, seq)
) ENGINE = InnoDB CHARACTER SET utf8mb4;

CREATE TABLE IF NOT EXISTS doorbuster_ledger (
  sale_number BIGINT NOT NULL,
  last_seq    BIGINT NOT NULL,
  first_seq   BIGINT NOT NULL,
  batch       BIGINT NOT NULL,
  parent      BIGINT NOT NULL,
  format      SMALLINT NOT NULL,
  entries     LONGTEXT NOT NULL,
  PRIMARY KEY (sale_number, last_seq)
) ENGINE = InnoDB CHARACTER SET utf8mb4;

CREATE TABLE IF NOT EXISTS doorbuster_denied (
  number        BIGINT NOT NULL PRIMARY KEY,
  kind          VARBINARY(8) NOT NULL,
  subject       VARBINARY(128) NOT NULL,
  note          TEXT NOT NULL,
  created_at_ms BIGINT NOT NULL,
  UNIQUE (kind, subject)
) ENGINE = InnoDB CHARACTER SET utf8mb4;

CREATE TABLE IF NOT EXISTS doorbuster_feeds (
  name           VARBINARY(64) NOT NULL PRIMARY KEY,
  owner          VARBINARY(400) NOT NULL,
  lease_until_ms BIGINT NOT NULL,
  moves          BIGINT NOT NULL
) ENGINE = InnoDB CHARACTER SET utf8mb4;

CREATE TABLE IF NOT EXISTS doorbuster_deliveries (
  feed             VARBINARY(64) NOT NULL,
  sale_number      BIGINT NOT NULL,
  delivered        BIGINT NOT NULL,
  failures         BIGINT NOT NULL,
  failing_since_ms BIGINT NOT NULL,
  retry_at_ms      BIGINT NOT NULL,
  last_error       TEXT NOT NULL,
  PRIMARY KEY (feed, sale_number)
) ENGINE = InnoDB CHARACTER SET utf8mb4;

INSERT INTO doorbuster_meta (schema_version, revision) VALUES (0, 0)
  ON DUPLICATE KEY UPDATE singleton = 1;
