CREATE TABLE doorbuster_meta (
  schema_version  bigint NOT NULL,
  revision        bigint NOT NULL,
  denied_revision bigint NOT NULL DEFAULT 0
);

-- Half-empty pages let the hot rows be updated in place, without touching an index.
CREATE TABLE doorbuster_sales (
  number   bigint PRIMARY KEY,
  id       text COLLATE "C" NOT NULL UNIQUE,
  seq      bigint NOT NULL,
  batch    bigint NOT NULL,
  stage    smallint NOT NULL,
  revision bigint NOT NULL,
  cursors  text NOT NULL,
  summary  text NOT NULL
) WITH (fillfactor = 50);

CREATE INDEX doorbuster_sales_revision ON doorbuster_sales (revision);

CREATE TABLE doorbuster_stock (
  sale_number bigint NOT NULL,
  item        integer NOT NULL,
  sku         text COLLATE "C" NOT NULL,
  total       bigint NOT NULL,
  available   bigint NOT NULL,
  held        bigint NOT NULL,
  sold        bigint NOT NULL,
  PRIMARY KEY (sale_number, item),
  CHECK (available >= 0 AND held >= 0 AND sold >= 0 AND total = available + held + sold)
) WITH (fillfactor = 50);

CREATE TABLE doorbuster_orders (
  sale_number   bigint NOT NULL,
  seq           bigint NOT NULL,
  id            text COLLATE "C" NOT NULL,
  buyer         text COLLATE "C" NOT NULL,
  sku           text COLLATE "C" NOT NULL,
  quantity      bigint NOT NULL,
  amount        bigint NOT NULL,
  status        text NOT NULL,
  restocked     smallint NOT NULL,
  created_at_ms bigint NOT NULL,
  expires_at_ms bigint NOT NULL,
  payments      text NOT NULL,
  PRIMARY KEY (sale_number, seq)
);

CREATE TABLE doorbuster_ledger (
  sale_number bigint NOT NULL,
  last_seq    bigint NOT NULL,
  first_seq   bigint NOT NULL,
  batch       bigint NOT NULL,
  parent      bigint NOT NULL,
  format      smallint NOT NULL,
  entries     text NOT NULL,
  PRIMARY KEY (sale_number, last_seq)
);

-- Compressing would happen under the sale's lock.
ALTER TABLE doorbuster_ledger ALTER entries SET STORAGE EXTERNAL;

-- Without a key, a publication FOR ALL TABLES would forbid updating this one.
ALTER TABLE doorbuster_meta REPLICA IDENTITY FULL;

CREATE TABLE doorbuster_denied (
  number        bigint NOT NULL PRIMARY KEY,
  kind          text COLLATE "C" NOT NULL,
  subject       text COLLATE "C" NOT NULL,
  note          text NOT NULL,
  created_at_ms bigint NOT NULL,
  UNIQUE (kind, subject)
);

CREATE TABLE doorbuster_feeds (
  name           text COLLATE "C" NOT NULL PRIMARY KEY,
  owner          text COLLATE "C" NOT NULL,
  lease_until_ms bigint NOT NULL,
  moves          bigint NOT NULL
);

CREATE TABLE doorbuster_deliveries (
  feed             text COLLATE "C" NOT NULL,
  sale_number      bigint NOT NULL,
  delivered        bigint NOT NULL,
  failures         bigint NOT NULL,
  failing_since_ms bigint NOT NULL,
  retry_at_ms      bigint NOT NULL,
  last_error       text NOT NULL,
  PRIMARY KEY (feed, sale_number)
);

INSERT INTO doorbuster_meta (schema_version, revision) VALUES (0, 0);
