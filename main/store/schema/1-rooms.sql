-- A row is a cache of its room's journal: `summary` for lists, `snapshot` so that opening replays only a tail.
CREATE TABLE rooms (
  id TEXT PRIMARY KEY,
  summary TEXT NOT NULL,
  snapshot TEXT,
  -- It has an open exchange, an activation or a reminder, so a start must look at it.
  restless INTEGER NOT NULL
);

CREATE TABLE journal (
  id INTEGER PRIMARY KEY,
  room TEXT NOT NULL,
  seq INTEGER NOT NULL,
  at INTEGER NOT NULL,
  exchange INTEGER NOT NULL,
  kind TEXT NOT NULL,
  -- The write's key, and a digest of its content.
  key TEXT,
  digest TEXT,
  body TEXT NOT NULL,
  UNIQUE (room, seq)
);
CREATE UNIQUE INDEX journal_keys ON journal (room, key) WHERE key IS NOT NULL;
CREATE INDEX journal_closes ON journal (room, exchange) WHERE kind = 'closed';
CREATE VIRTUAL TABLE journal_text USING fts5 (text, content = '', contentless_delete = 1);

CREATE TABLE steps (
  id INTEGER PRIMARY KEY,
  room TEXT NOT NULL,
  exchange INTEGER NOT NULL,
  seat TEXT NOT NULL,
  at INTEGER NOT NULL,
  tool TEXT,
  size INTEGER NOT NULL,
  -- The step as lists show it, and all of it where that is more.
  brief TEXT NOT NULL,
  whole TEXT
);
CREATE INDEX steps_by_exchange ON steps (room, exchange);
CREATE INDEX steps_tools ON steps (room, seat, at, tool) WHERE tool IS NOT NULL;

CREATE TABLE steps_size (total INTEGER NOT NULL);
INSERT INTO steps_size VALUES (0);
CREATE TRIGGER steps_added AFTER INSERT ON steps BEGIN UPDATE steps_size SET total = total + new.size; END;
CREATE TRIGGER steps_changed AFTER UPDATE ON steps BEGIN UPDATE steps_size SET total = total + new.size - old.size; END;
CREATE TRIGGER steps_deleted AFTER DELETE ON steps BEGIN UPDATE steps_size SET total = total - old.size; END;

CREATE TABLE threads (
  room TEXT NOT NULL,
  seat TEXT NOT NULL,
  id TEXT NOT NULL,
  tools TEXT NOT NULL,
  briefing TEXT NOT NULL,
  model TEXT NOT NULL,
  used INTEGER NOT NULL,
  PRIMARY KEY (room, seat)
);

-- The person continued past the daily budget, so that day has `dollars` on top of it.
CREATE TABLE daily_raises (day TEXT PRIMARY KEY, dollars REAL NOT NULL);
