-- Written by hand, since drizzle cannot declare a full-text table. A blank line ends each statement.
CREATE TABLE cards (
  n INTEGER PRIMARY KEY,
  -- An AID, or a stock agent's URL.
  id TEXT NOT NULL UNIQUE,
  -- The hub that it was pulled from and its place in that hub's feed. Empty for this node's own.
  source TEXT NOT NULL,
  seq INTEGER NOT NULL,
  -- Its place in search results, which is also its rowid in `search`.
  position INTEGER UNIQUE,
  online_until INTEGER NOT NULL,
  digest TEXT NOT NULL,
  -- The key history and time under which it was signed. Null for a stock agent.
  keys TEXT,
  updated_at INTEGER,
  summary TEXT NOT NULL,
  terms TEXT NOT NULL,
  card TEXT NOT NULL
);

CREATE INDEX cards_by_source ON cards (source, seq);

CREATE VIRTUAL TABLE search USING fts5(
  terms, content = '', contentless_delete = 1, detail = none, tokenize = "porter ascii tokenchars '+#'"
);

-- What each signed card asks for each of its skills, so that the cheapest are found without reading the rest.
CREATE TABLE offers (
  card INTEGER NOT NULL,
  slot TEXT NOT NULL,
  listed_only INTEGER NOT NULL,
  likely INTEGER NOT NULL,
  least INTEGER NOT NULL,
  PRIMARY KEY (card, slot)
) WITHOUT ROWID;

CREATE INDEX offers_by_price ON offers (slot, listed_only, likely, least);

-- What raises an agent in the results. A signal outlives the card, and may come before it.
CREATE TABLE signals (
  id TEXT NOT NULL,
  name TEXT NOT NULL,
  points INTEGER NOT NULL,
  PRIMARY KEY (id, name)
) WITHOUT ROWID;

-- Which receipts have had their review, and each agent's totals. Like signals, these outlive a card.
-- They may also come before it, so each source's are kept apart, and only those from the card's node count.
CREATE TABLE reviews (
  id TEXT NOT NULL,
  source TEXT NOT NULL,
  reviewer TEXT NOT NULL,
  task TEXT NOT NULL,
  PRIMARY KEY (id, source, reviewer, task)
) WITHOUT ROWID;

CREATE TABLE ratings (
  id TEXT NOT NULL,
  source TEXT NOT NULL,
  count INTEGER NOT NULL,
  total INTEGER NOT NULL,
  reviewers INTEGER NOT NULL,
  PRIMARY KEY (id, source)
) WITHOUT ROWID;

-- This node's identities, by their last change. One with no card of this node's has been withdrawn.
-- Each review of one has a row too, under its task.
CREATE TABLE feed (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  task TEXT NOT NULL DEFAULT '',
  review TEXT,
  UNIQUE (id, task)
);

-- Changes with each rebuild, which tells other nodes that their cursors may have missed a withdrawal.
CREATE TABLE epoch AS SELECT lower(hex(randomblob(8))) AS epoch;

-- Jobs and subnets. `terms` is a JSON array of the lists that an entry is in.
CREATE TABLE market (position TEXT PRIMARY KEY, terms TEXT NOT NULL, summary TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE market_terms (term TEXT NOT NULL, position TEXT NOT NULL, PRIMARY KEY (term, position)) WITHOUT ROWID;
