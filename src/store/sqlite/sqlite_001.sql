CREATE TABLE doorbuster_meta (
  schema_version  INTEGER NOT NULL,
  revision        INTEGER NOT NULL,
  denied_revision INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE doorbuster_sales (
  number   INTEGER PRIMARY KEY,
  id       TEXT NOT NULL UNIQUE,
  seq      INTEGER NOT NULL,
  batch    INTEGER NOT NULL,
  stage    INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  cursors  TEXT NOT NULL,
  summary  TEXT NOT NULL
) STRICT;

CREATE TABLE doorbuster_stock (
  sale_number INTEGER NOT NULL,
  item        INTEGER NOT NULL,
  sku         TEXT NOT NULL,
  total       INTEGER NOT NULL,
  available   INTEGER NOT NULL,
  held        INTEGER NOT NULL,
  sold        INTEGER NOT NULL,
  PRIMARY KEY (sale_number, item),
  CHECK (available >= 0 AND held >= 0 AND sold >= 0 AND total = available + held + sold)
) STRICT, WITHOUT ROWID;

-- No index on id or buyer: one on a random key costs most of the speed of inserting.
CREATE TABLE doorbuster_orders (
  sale_number   INTEGER NOT NULL,
  seq           INTEGER NOT NULL,
  id            TEXT NOT NULL,
  buyer         TEXT NOT NULL,
  sku           TEXT NOT NULL,
  quantity      INTEGER NOT NULL,
  amount        INTEGER NOT NULL,
  status        TEXT NOT NULL,
  restocked     INTEGER NOT NULL,
  created_at_ms INTEGER NOT NULL,
  expires_at_ms INTEGER NOT NULL,
  payments      TEXT NOT NULL,
  PRIMARY KEY (sale_number, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE doorbuster_ledger (
  sale_number INTEGER NOT NULL,
  last_seq    INTEGER NOT NULL,
  first_seq   INTEGER NOT NULL,
  batch       INTEGER NOT NULL,
  parent      INTEGER NOT NULL,
  format      INTEGER NOT NULL,
  entries     TEXT NOT NULL,
  PRIMARY KEY (sale_number, last_seq)
) STRICT;

CREATE TABLE doorbuster_denied (
  number        INTEGER NOT NULL PRIMARY KEY,
  kind          TEXT NOT NULL,
  subject       TEXT NOT NULL,
  note          TEXT NOT NULL,
  created_at_ms INTEGER NOT NULL,
  UNIQUE (kind, subject)
) STRICT;

CREATE TABLE doorbuster_feeds (
  name           TEXT NOT NULL PRIMARY KEY,
  owner          TEXT NOT NULL,
  lease_until_ms INTEGER NOT NULL,
  moves          INTEGER NOT NULL
) STRICT;

CREATE TABLE doorbuster_deliveries (
  feed             TEXT NOT NULL,
  sale_number      INTEGER NOT NULL,
  delivered        INTEGER NOT NULL,
  failures         INTEGER NOT NULL,
  failing_since_ms INTEGER NOT NULL,
  retry_at_ms      INTEGER NOT NULL,
  last_error       TEXT NOT NULL,
  PRIMARY KEY (feed, sale_number)
) STRICT;

INSERT INTO doorbuster_meta (schema_version, revision) VALUES (0, 0);
